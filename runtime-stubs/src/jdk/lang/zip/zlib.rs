//! A safe face for zlib. It is the library that the JDK uses, so compressed bytes come out equal.

use std::ffi::{CStr, c_int, c_uint, c_void};
use std::ptr;

use libz_sys as z;

/// What can be done to a stream. A header of four numbers stores it.
#[derive(Clone, Copy)]
pub enum Operation {
    StartInflating { is_raw: bool },
    StartDeflating { is_raw: bool, level: i32, strategy: i32 },
    Process { flush: i32 },
    SetParameters { level: i32, strategy: i32 },
    SetDictionary,
    Reset,
}

impl Operation {
    pub fn to_numbers(self) -> [i32; 4] {
        match self {
            Self::StartInflating { is_raw } => [0, is_raw.into(), 0, 0],
            Self::StartDeflating { is_raw, level, strategy } => [1, is_raw.into(), level, strategy],
            Self::Process { flush } => [2, flush, 0, 0],
            Self::SetParameters { level, strategy } => [3, level, strategy, 0],
            Self::SetDictionary => [4, 0, 0, 0],
            Self::Reset => [5, 0, 0, 0],
        }
    }

    pub fn from_numbers(numbers: [i32; 4]) -> Self {
        match numbers {
            [0, raw, ..] => Self::StartInflating { is_raw: raw != 0 },
            [1, raw, level, strategy] => Self::StartDeflating { is_raw: raw != 0, level, strategy },
            [2, flush, ..] => Self::Process { flush },
            [3, level, strategy, _] => Self::SetParameters { level, strategy },
            [4, ..] => Self::SetDictionary,
            _ => Self::Reset,
        }
    }
}

pub struct Progress {
    /// One of zlib's `Z_` codes.
    pub status: i32,
    pub message: Option<String>,
    pub consumed: usize,
    pub output: Vec<u8>,
    pub checksum: i32,
}

pub struct Stream {
    /// zlib keeps a pointer to it, so it must not move.
    inner: Box<z::z_stream>,
    is_deflating: bool,
}

impl Stream {
    /// A stream whose first operation must start it.
    pub fn new() -> Self {
        let inner = Box::new(z::z_stream {
            next_in: ptr::null_mut(),
            avail_in: 0,
            total_in: 0,
            next_out: ptr::null_mut(),
            avail_out: 0,
            total_out: 0,
            msg: ptr::null_mut(),
            state: ptr::null_mut(),
            zalloc: allocate,
            zfree: free,
            opaque: ptr::null_mut(),
            data_type: 0,
            adler: 0,
            reserved: 0,
        });
        Self { inner, is_deflating: false }
    }

    /// `room` is the most bytes to put out.
    pub fn apply(&mut self, operation: Operation, input: &[u8], room: usize) -> Progress {
        const MEMORY_LEVEL: c_int = 8;
        let window_bits = |is_raw| if is_raw { -15 } else { 15 };
        let mut output = vec![0; room];
        let (stream, length) = (&mut *self.inner, input.len() as c_uint);
        (stream.next_in, stream.avail_in) = (input.as_ptr().cast_mut(), length);
        (stream.next_out, stream.avail_out) = (output.as_mut_ptr(), room as c_uint);
        self.is_deflating |= matches!(operation, Operation::StartDeflating { .. });
        let size = size_of::<z::z_stream>() as c_int;
        // SAFETY: both buffers outlive the call and have the lengths given, zlib does not write to
        // its input, and it refuses a stream that has not been started.
        let status = unsafe {
            match (operation, self.is_deflating) {
                (Operation::StartInflating { is_raw }, _) => {
                    z::inflateInit2_(stream, window_bits(is_raw), z::zlibVersion(), size)
                }
                (Operation::StartDeflating { is_raw, level, strategy }, _) => z::deflateInit2_(
                    stream,
                    level,
                    z::Z_DEFLATED,
                    window_bits(is_raw),
                    MEMORY_LEVEL,
                    strategy,
                    z::zlibVersion(),
                    size,
                ),
                (Operation::Process { flush }, true) => z::deflate(stream, flush),
                (Operation::Process { flush }, false) => z::inflate(stream, flush),
                (Operation::SetParameters { level, strategy }, _) => {
                    z::deflateParams(stream, level, strategy)
                }
                (Operation::SetDictionary, true) => {
                    z::deflateSetDictionary(stream, input.as_ptr(), length)
                }
                (Operation::SetDictionary, false) => {
                    z::inflateSetDictionary(stream, input.as_ptr(), length)
                }
                (Operation::Reset, true) => z::deflateReset(stream),
                (Operation::Reset, false) => z::inflateReset(stream),
            }
        };
        output.truncate(room - stream.avail_out as usize);
        let unread =
            if matches!(operation, Operation::SetDictionary) { 0 } else { stream.avail_in };
        // SAFETY: a message is one of zlib's static C strings.
        let message = (!stream.msg.is_null()).then(|| unsafe { CStr::from_ptr(stream.msg) });
        Progress {
            status,
            message: message.map(|text| text.to_string_lossy().into_owned()),
            consumed: (length - unread) as usize,
            output,
            checksum: stream.adler as i32,
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let end = if self.is_deflating { z::deflateEnd } else { z::inflateEnd };
        // SAFETY: this is the stream's last use, and zlib ignores one that has not been started.
        unsafe { end(&mut *self.inner) };
    }
}

extern "C" fn allocate(_: *mut c_void, count: c_uint, size: c_uint) -> *mut c_void {
    // SAFETY: any sizes are allowed.
    unsafe { libc::calloc(count as usize, size as usize) }
}

unsafe extern "C" fn free(_: *mut c_void, address: *mut c_void) {
    // SAFETY: zlib frees only what `allocate` gave it, and only once.
    unsafe { libc::free(address) }
}
