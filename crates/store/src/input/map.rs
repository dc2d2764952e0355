//! Reading a file through a memory map.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::sync::Arc;

use memmap2::{Mmap, MmapOptions};

/// How much is mapped at a time. A whole file would count against a limit on address space, and
/// its pages against the resident size.
const WINDOW: u64 = 8 << 20;

/// How much is read at a time where nothing is mapped.
const BLOCK: u64 = 64 << 10;

enum Window {
    Mapped(Mmap),
    Read(Vec<u8>),
}

/// The first `size` bytes of a file. What is appended meanwhile is not seen, so that a file's hash
/// and its rows agree.
pub(super) struct FileReader {
    file: Arc<File>,
    size: u64,
    map: bool,
    position: u64,
    window: Window,
    window_start: u64,
}

impl FileReader {
    /// Maps the file if `map` is set and the file system can.
    pub fn new(file: Arc<File>, size: u64, map: bool) -> Self {
        Self { file, size, map, position: 0, window: Window::Read(Vec::new()), window_start: 0 }
    }

    fn held(&self) -> &[u8] {
        match &self.window {
            Window::Mapped(map) => map,
            Window::Read(bytes) => bytes,
        }
    }

    fn check_length(&self) -> io::Result<()> {
        if self.file.metadata()?.len() < self.size {
            return Err(io::Error::other("the file was cut short while it was being read"));
        }
        Ok(())
    }

    fn slide(&mut self) -> io::Result<()> {
        self.check_length()?;
        let left = self.size - self.position;
        self.window_start = self.position;
        if self.map {
            let length = left.min(WINDOW) as usize;
            // SAFETY: the map is only read, as plain bytes, and lies within the file's present
            // length. If another program cuts the file between a check and a read the process is killed;
            // no check can prevent that, which is why there is `--no-mmap`.
            match unsafe { MmapOptions::new().offset(self.position).len(length).map(&*self.file) } {
                Ok(map) => {
                    self.window = Window::Mapped(map);
                    return Ok(());
                }
                Err(_) => self.map = false,
            }
        }
        let mut bytes = vec![0; left.min(BLOCK) as usize];
        self.window = Window::Read(Vec::new());
        read_at(&self.file, &mut bytes, self.position)?;
        self.window = Window::Read(bytes);
        Ok(())
    }
}

fn read_at(mut file: &File, bytes: &mut [u8], position: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(position))?;
    file.read_exact(bytes)
}

impl BufRead for FileReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.position >= self.size {
            return Ok(&[]);
        }
        if !(self.window_start..self.window_start + self.held().len() as u64).contains(&self.position) {
            self.slide()?;
        } else if matches!(self.window, Window::Mapped(_)) {
            // A slow scan stays in one window for hours, nearly all of them between two reads.
            self.check_length()?;
        }
        Ok(&self.held()[(self.position - self.window_start) as usize..])
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount as u64;
    }
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

impl Seek for FileReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_cut_within_the_window_is_an_error() {
        let file = Arc::new(tempfile::tempfile().unwrap());
        file.set_len(BLOCK).unwrap();
        let mut reader = FileReader::new(file.clone(), BLOCK, true);
        reader.read_exact(&mut [0; 1]).unwrap();
        file.set_len(0).unwrap();
        assert!(reader.fill_buf().is_err());
    }
}
