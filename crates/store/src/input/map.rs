//! Reading a file through a memory map.

#[cfg(unix)]
mod fault;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use memmap2::{Mmap, MmapOptions};

/// How much is mapped at a time. A whole file would count against a limit on address space, and
/// its pages against the resident size.
const WINDOW: u64 = 8 << 20;

/// The first `size` bytes of a file. What is appended meanwhile is not seen, so that a file's hash
/// and its rows agree.
pub(super) struct FileReader {
    file: Arc<File>,
    size: u64,
    map: bool,
    position: u64,
    /// With its place in the file.
    window: Option<(u64, Mmap)>,
}

/// Windows lets no one cut a file that is mapped.
#[cfg(not(unix))]
mod fault {
    pub fn survive(_: &memmap2::Mmap, read: impl FnOnce()) -> bool {
        read();
        true
    }
}

impl FileReader {
    /// Maps the file if `map` is set and the file system can.
    pub fn new(file: Arc<File>, size: u64, map: bool) -> Self {
        Self { file, size, map, position: 0, window: None }
    }

    fn slide(&mut self) {
        self.window.take_if(|(start, map)| !(*start..*start + map.len() as u64).contains(&self.position));
        if self.map && self.window.is_none() {
            let length = (self.size - self.position).min(WINDOW) as usize;
            // SAFETY: the map's bytes are only copied out, so another program's changes do no more harm
            // than to a plain read. `fault` deals with a file that has become shorter.
            let map = unsafe { MmapOptions::new().offset(self.position).len(length).map(&*self.file) };
            self.window = map.ok().map(|map| (self.position, map));
            self.map = self.window.is_some();
        }
    }
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.size.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        self.slide();
        let mut amount = 0;
        if let Some((start, map)) = &self.window {
            let bytes = &map[(self.position - start) as usize..];
            let count = wanted.min(bytes.len());
            if fault::survive(map, || buffer[..count].copy_from_slice(&bytes[..count])) {
                amount = count;
            } else {
                (self.window, self.map) = (None, false);
            }
        }
        if amount == 0 {
            (&*self.file).seek(SeekFrom::Start(self.position))?;
            amount = (&*self.file).read(&mut buffer[..wanted])?;
        }
        // Past a file's new end, the last page of a map reads as zeros.
        if amount == 0 || self.file.metadata()?.len() < self.size {
            return Err(io::Error::other("the file was cut short while it was being read"));
        }
        self.position += amount as u64;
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
        for length in [0, 10, 5000, WINDOW - 1] {
            let file = Arc::new(tempfile::tempfile().unwrap());
            file.set_len(WINDOW).unwrap();
            let mut reader = FileReader::new(file.clone(), WINDOW, true);
            reader.read_exact(&mut [0; 1]).unwrap();
            assert!(reader.window.is_some());
            file.set_len(length).unwrap();
            assert!(reader.read(&mut vec![0; 1 << 20]).unwrap_err().to_string().contains("cut short"));
        }
    }
}
