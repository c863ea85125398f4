//! The ways in which a call on a socket fails, and what the JDK's natives throw for them.

use vm::Trap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Error {
    Refused = 1,
    Reset,
    BrokenPipe,
    TimedOut,
    NotConnected,
    AddressInUse,
    NoAddress,
    TooLong,
    Invalid,
}

impl Error {
    /// Those that an endpoint can keep for its next call.
    pub const PENDING: [Self; 3] = [Self::Refused, Self::Reset, Self::BrokenPipe];

    pub fn of_socket(self) -> Trap {
        let class = match self {
            Self::Refused | Self::TimedOut | Self::NotConnected => "java/net/ConnectException",
            Self::AddressInUse | Self::NoAddress => "java/net/BindException",
            _ => "java/net/SocketException",
        };
        Trap::raise(class, self.text())
    }

    /// For a plain `read` or `write`.
    pub fn of_transfer(self) -> Trap {
        Trap::raise("java/io/IOException", self.text())
    }

    fn text(self) -> &'static str {
        match self {
            Self::Refused => "Connection refused",
            Self::Reset => "Connection reset by peer",
            Self::BrokenPipe => "Broken pipe",
            Self::TimedOut => "Connection timed out",
            Self::NotConnected => "Transport endpoint is not connected",
            Self::AddressInUse => "Address already in use",
            Self::NoAddress => "Cannot assign requested address",
            Self::TooLong => "Message too long",
            Self::Invalid => "Invalid argument",
        }
    }
}
