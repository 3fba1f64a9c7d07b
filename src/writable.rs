//! The writer traits of the streaming types.

/// Lets `write!` and `io::copy` feed a type that has `push`.
macro_rules! writable {
    ($type:ty) => {
        impl core::fmt::Write for $type {
            fn write_str(&mut self, text: &str) -> core::fmt::Result {
                self.push(text);
                Ok(())
            }
        }

        #[cfg(feature = "std")]
        impl std::io::Write for $type {
            fn write(&mut self, chunk: &[u8]) -> std::io::Result<usize> {
                self.push(chunk);
                Ok(chunk.len())
            }

            fn flush(&mut self) -> std::io::Result<()> {
                Ok(())
            }
        }
    };
}
pub(crate) use writable;
