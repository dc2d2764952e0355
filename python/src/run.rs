//! Running a job on a thread of its own, so that Python goes on and Ctrl-C ends it.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use pyo3::exceptions::{PyBaseException, PyRuntimeError};
use pyo3::prelude::*;
use trawl_engine::Control;
use trawl_store::output::{Buffer, Destination, Format, Place};
use trawl_work::{Observer, parallel};

use crate::errors::exception;
use crate::keywords::Keywords;
use crate::progress::Listener;

/// Python's signal handlers get their turn this often.
const TURN: Duration = Duration::from_millis(50);
/// Work that ends sooner shows no progress.
const MOMENT: Duration = Duration::from_secs(1);
/// A stopped job has so long to put its files in order. One that waits for a pipe or a lock is left to end later.
const GRACE: Duration = Duration::from_secs(2);

/// What a job has written to memory, its outcome or else its error, and its notes.
pub type Ended<T = ()> = (Vec<u8>, Option<T>, Option<Py<PyBaseException>>, Vec<String>);

/// One call of a job.
#[derive(Default)]
pub struct Call(Buffer);

impl Call {
    /// Where the results go that Python is to get.
    pub fn place(&self) -> Place {
        Place::Memory(self.0.clone())
    }

    pub fn json(&self) -> Destination {
        Destination { place: self.place(), format: Some(Format::Json), force: false }
    }

    /// Once the job has taken a moment, the function in the keyword `progress` is told at every turn how far it is.
    pub fn run<T: Send + 'static>(
        self,
        keywords: &Keywords<'_>,
        job: impl FnOnce(&Control, &Observer) -> Result<T> + Send + 'static,
    ) -> PyResult<Ended<T>> {
        let (py, show, start) =
            (keywords.py(), keywords.get::<Bound<'_, PyAny>>("progress")?, Instant::now());
        let (control, listener, (end, mut ended)) =
            (Control::stoppable(), Arc::new(Listener::default()), mpsc::channel());
        let (own, observer): (_, Observer) = (control.clone(), listener.clone());
        let work = move || drop(end.send(parallel::catch(|| job(&own, &observer))));
        thread::Builder::new().stack_size(parallel::STACK).spawn(work)?;
        let mut wait = |time| {
            let ended = &mut ended;
            py.detach(move || ended.recv_timeout(time).ok())
        };
        let outcome = loop {
            if let Some(outcome) = wait(TURN) {
                break outcome;
            }
            let mut show = show.iter().filter(|_| start.elapsed() >= MOMENT);
            let tell = |show: &Bound<'_, PyAny>| show.call1(listener.standing()).map(drop);
            if let Err(interrupt) = py.check_signals().and_then(|()| show.try_for_each(tell)) {
                control.stop();
                wait(GRACE);
                return Err(interrupt);
            }
        };
        let fault = |panic| PyRuntimeError::new_err(format!("a fault in trawl; please report it: {panic}"));
        let (outcome, error) = match outcome.map_err(fault)? {
            Ok(outcome) => (Some(outcome), None),
            Err(error) => (None, Some(exception(error).into_value(py))),
        };
        Ok((self.0.take(), outcome, error, listener.take_notes()))
    }
}
