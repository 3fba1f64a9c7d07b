//! The kernel as a tool for the model.

use alloc::format;
use alloc::string::{String, ToString};
use core::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::Request;
use super::error::{Error, Fault};
use super::text::excerpt;
use crate::message::Tool;

/// The most that a model may ask for. A host can set any limit.
const MAX_SECONDS: f64 = 600.0;

const DESCRIPTION: &str = "\
Runs a cell of Python in a persistent process. Variables, functions and imports last from call to \
call, so load large data into a variable once, and then ask for counts and slices of it. The result \
has what the cell printed, then its last expression or its traceback. Long output is cut. A value is \
shown as JSON, or by its shape if it is large, and is kept in `_`. Top-level `await` works. There is \
no standard input, and no `!` or `%` syntax: use `subprocess`. A cell that runs too long is \
interrupted, which keeps the variables. The result says so if they are ever lost.";

pub(super) fn definition(timeout: Duration) -> Tool {
    let seconds = format!("Seconds that the cell may run; {} by default.", timeout.as_secs_f64());
    let schema = json!({
        "type": "object",
        "properties": {
            "code": {"type": "string", "description": "The Python to run."},
            "timeout": {"type": "number", "maximum": MAX_SECONDS as u64, "description": seconds},
            "action": {
                "type": "string",
                "enum": ["run", "variables", "reset"],
                "description": "`run` by default. With no code, `variables` lists the variables \
                    with their shapes, and `reset` drops them.",
            },
        },
    });
    Tool::new("python", DESCRIPTION, schema.into())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"code\": \"1 + 1\"}")]
struct Arguments {
    code: Option<String>,
    timeout: Option<f64>,
    action: Option<String>,
}

pub(super) fn request(arguments: &str) -> Result<Request, Error> {
    let refuse = |why: &str| Error::from(Fault::Arguments(excerpt(why)));
    let Arguments { code, timeout, action } =
        serde_json::from_str(arguments).map_err(|error| refuse(&error.to_string()))?;
    let request = match (action.as_deref().unwrap_or("run"), code) {
        ("run", Some(code)) => Request::run(code),
        ("run", None) => return Err(refuse("give `code`, the Python to run")),
        ("variables" | "reset", Some(code)) if !code.trim().is_empty() => {
            return Err(refuse("only the action `run` takes `code`; make two calls"));
        }
        ("variables", _) => Request::variables(),
        ("reset", _) => Request::reset(),
        _ => return Err(refuse("`action` must be `run`, `variables` or `reset`")),
    };
    match timeout {
        None => Ok(request),
        Some(seconds) if seconds > 0.0 && seconds <= MAX_SECONDS => {
            Ok(request.timeout(Duration::from_secs_f64(seconds)))
        }
        Some(_) => {
            Err(refuse(&format!("`timeout` must be over 0 and at most {MAX_SECONDS} seconds")))
        }
    }
}
