//! What a caller asks of the kernel.

use alloc::string::String;
use core::fmt;
use core::time::Duration;

use super::{Error, tool};
use crate::message::{Json, ToolCall};
use crate::stash::Pending;
use crate::{Cap, Stash};

/// A cell to run, or something to do with the variables. A string converts to a cell.
///
/// ```
/// use core::time::Duration;
/// use hayloft::kernel::{Kernel, Request};
///
/// let cell = Request::run("len(paths)").namespace("scout").timeout(Duration::from_secs(5));
/// let id = Kernel::new().submit(cell, Duration::ZERO);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Request {
    pub(super) action: Action,
    pub(super) namespace: String,
    pub(super) caller: String,
    pub(super) timeout: Option<Duration>,
    pub(super) deadline: Option<Duration>,
    pub(super) cap: Option<Cap>,
    pub(super) hint: Option<String>,
    pub(super) raw_output: bool,
    pub(super) capture: Option<Pending>,
}

#[derive(Clone)]
pub(super) enum Action {
    Run { code: String },
    Variables,
    Set { name: String, json: Json },
    Reset,
}

impl Request {
    /// Runs a cell. The reply has what it printed, then its last expression or its traceback.
    pub fn run(code: impl Into<String>) -> Self {
        Self::new(Action::Run { code: code.into() })
    }

    /// Lists the first 200 variables, each on a line with its value or its shape.
    pub fn variables() -> Self {
        Self::new(Action::Variables)
    }

    /// Sets a variable, so that data reaches Python without passing through the context.
    ///
    /// ```
    /// let request = hayloft::kernel::Request::set("rows", serde_json::json!([{"id": 7}]));
    /// ```
    pub fn set(name: impl Into<String>, value: impl Into<Json>) -> Self {
        Self::new(Action::Set { name: name.into(), json: value.into() })
    }

    /// Drops the variables of one namespace. [`Kernel::restart`](super::Kernel::restart) drops all.
    pub fn reset() -> Self {
        Self::new(Action::Reset)
    }

    /// Reads a model's call of [the tool](super::Kernel::tool).
    ///
    /// ```
    /// use hayloft::{kernel::Request, message::ToolCall};
    ///
    /// assert!(Request::from_call(&ToolCall::new("1", "python", r#"{"code": "1 + 1"}"#)).is_ok());
    /// let error = Request::from_call(&ToolCall::new("2", "python", "{}")).unwrap_err();
    /// assert_eq!(error.to_string(), "bad arguments: give `code`, the Python to run");
    /// ```
    ///
    /// # Errors
    ///
    /// The arguments do not fit the tool's schema. Give the model the message as the result.
    pub fn from_call(call: &ToolCall) -> Result<Self, Error> {
        tool::request(&call.arguments)
    }

    /// Uses variables that are apart from other namespaces'. Imported modules, the working
    /// directory and the process are still shared. The default is the empty name.
    pub fn namespace(mut self, name: impl Into<String>) -> Self {
        self.namespace = name.into();
        self
    }

    /// Names one of several callers that share a namespace, so that each is told of a loss.
    pub fn caller(mut self, name: impl Into<String>) -> Self {
        self.caller = name.into();
        self
    }

    /// Limits how long it runs. Waiting in the queue, or for Python to start, does not count.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Also stops it at this time on the host's clock. If it is still waiting then, it never runs.
    pub fn deadline(mut self, at: Duration) -> Self {
        self.deadline = Some(at);
        self
    }

    /// Replaces [the kernel's cap](super::Kernel::cap), and so the budget of the reply.
    pub fn cap(mut self, cap: Cap) -> Self {
        self.cap = Some(cap);
        self
    }

    /// Tells the model how to get the rest of what this cell prints, as [`Cap::hint`] does.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Holds what the cell prints, up to the room that `stash` has now, for
    /// [`Reply::stash`](super::Reply::stash). The title is for search and for lists.
    pub fn capture(mut self, stash: &Stash, title: &str) -> Self {
        self.capture = Some(Pending::new(stash, title));
        self
    }

    /// Also gives the host all that the cell prints, as [`Command::Output`](super::Command::Output).
    /// The positions in the reply's markers refer to these bytes.
    pub fn raw_output(mut self) -> Self {
        self.raw_output = true;
        self
    }

    fn new(action: Action) -> Self {
        Self {
            action,
            namespace: String::new(),
            caller: String::new(),
            timeout: None,
            deadline: None,
            cap: None,
            hint: None,
            raw_output: false,
            capture: None,
        }
    }
}

macro_rules! request_from {
    ($($code:ty),*) => {$(
        impl From<$code> for Request {
            fn from(code: $code) -> Self {
                Self::run(code)
            }
        }
    )*};
}

request_from!(&str, &String, String);

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Request");
        match &self.action {
            Action::Run { code } => fields.field("run", &format_args!("<{} bytes>", code.len())),
            Action::Set { name, .. } => fields.field("set", name),
            Action::Variables => fields.field("variables", &true),
            Action::Reset => fields.field("reset", &true),
        };
        fields.field("namespace", &self.namespace).finish_non_exhaustive()
    }
}
