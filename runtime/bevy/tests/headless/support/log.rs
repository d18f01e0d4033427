//! What all the tests have logged.

use std::io::Write;
use std::sync::Mutex;

use bevy::log::tracing_subscriber;

static TEXT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Recorder;

impl Write for Recorder {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        TEXT.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub(super) fn record() {
    // Only the first call has anything to do.
    let _ = tracing_subscriber::fmt().with_writer(|| Recorder).try_init();
}

pub fn count(text: &str) -> usize {
    String::from_utf8_lossy(&TEXT.lock().unwrap()).matches(text).count()
}
