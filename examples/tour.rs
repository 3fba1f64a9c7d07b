//! Runs real commands, caps their output into a session, branches it, and shows what got in.

mod common;
#[cfg(all(feature = "kernel", unix))]
mod host;

use std::io::{self, Write};
use std::process::{Command, ExitCode, Stdio};

use hayloft::message::{Sizer, ToolCall, ToolResult};
use hayloft::tokens::{Counter, Family};
use hayloft::{Budget, Cap, Message, Session};

const HELP: &str = "\
Runs shell commands, and prints what they produced beside what an agent's context saw.

Usage: tour [COMMAND...]

With no commands, it runs three of its own. They need sh, and rustc for the last. With the
feature `kernel`, it then has python3 walk 100,000 paths that never enter the context.
";

const MODEL: &str = "claude-opus-5";

const LISTING: &str = "ls -lR /usr/include /usr/lib";
const LONG_LINE: &str = r"head -c 10000000 /dev/zero | tr '\0' x";
/// Forty small crates, each with thirty warnings. The 23rd has a type error as well.
const FAILING_BUILD: &str = r#"out=$(mktemp -d); status=0
for n in $(seq 40); do
  echo "   Compiling part$n"
  { seq 30 | sed 's/.*/fn helper&() {}/'; [ $n = 23 ] && echo 'pub const PORT: u16 = "8080";'; } |
    rustc - --crate-type lib --emit metadata --out-dir "$out" --color always || status=1
done
rm -r "$out"; exit $status"#;

fn main() -> ExitCode {
    common::exit(run())
}

fn run() -> common::Outcome {
    let out = &mut io::stdout().lock();
    let mut commands = Vec::new();
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            lexopt::Arg::Value(command) => commands.push(lexopt::ValueExt::string(command)?),
            lexopt::Arg::Short('h') | lexopt::Arg::Long("help") => {
                return Ok(write!(out, "{HELP}")?);
            }
            _ => return Err(arg.unexpected().into()),
        }
    }
    let is_default = commands.is_empty();
    if is_default {
        commands = [LISTING, LONG_LINE, FAILING_BUILD].map(String::from).into();
    }

    let mut session = Session::new();
    let task = session.append(Message::user("Look around, then find out why the build fails."));
    let mut uncapped = 0;
    for command in &commands {
        uncapped += call_shell(&mut session, command, out)?;
    }
    let explored = session.leaf().unwrap_or(task);

    // Go back to the task, and carry over only the last result.
    let finding = session.context().messages().last().map(Message::text).unwrap_or_default();
    session.branch(task)?;
    let fresh = session.append(Message::user(format!("The last command printed:\n{finding}")));

    let sizer = Sizer::for_model(MODEL);
    writeln!(out, "━━ The session: {} entries, in tokens of {MODEL}", session.entries().len())?;
    writeln!(out, "{uncapped:>10}  what the commands printed")?;
    for (name, tip) in
        [("the first branch", explored), ("a second, with only the last result", fresh)]
    {
        let context = session.context_at(tip)?;
        let tokens = sizer.request(context.messages(), []);
        writeln!(out, "{tokens:>10}  the context of {name} ({} messages)", context.len())?;
    }
    if is_default { walk_in_python(out) } else { Ok(()) }
}

/// Scans once into a variable, and then asks three questions of it.
#[cfg(all(feature = "kernel", unix))]
fn walk_in_python(out: &mut impl Write) -> common::Outcome {
    const CELLS: [&str; 4] = [
        "import collections, itertools, os\n\
         roots = '/usr', '/opt', '/var'\n\
         walk = (f'{d}/{n}' for root in roots for d, _, names in os.walk(root) for n in names)\n\
         paths = list(itertools.islice(walk, 100_000))\n\
         len(paths), sum(map(len, paths))",
        "headers = [p for p in paths if p.endswith('.h')]\nlen(headers), headers[:2]",
        "dict(collections.Counter(os.path.splitext(p)[1] for p in paths).most_common(8))",
        "sum(os.path.getsize(p) for p in paths if os.path.isfile(p))",
    ];
    let (python, mut seen) = (host::Host::new(hayloft::kernel::Kernel::new()), 0);
    writeln!(out)?;
    for cell in CELLS {
        let reply = python.run(cell)?;
        writeln!(out, "━━ >>> {}\n{reply}\n", cell.replace('\n', "\n       "))?;
        seen += cell.chars().count() + reply.text.chars().count();
    }
    Ok(writeln!(out, "━━ the context saw: characters {seen}, the four cells included")?)
}

#[cfg(not(all(feature = "kernel", unix)))]
fn walk_in_python(_: &mut impl Write) -> common::Outcome {
    Ok(())
}

/// Runs a command as a tool call, and returns the tokens that it would have cost with no cap.
fn call_shell(session: &mut Session, command: &str, out: &mut impl Write) -> io::Result<usize> {
    writeln!(out, "━━ $ {}", command.replace('\n', "\n     "))?;
    let arguments = serde_json::json!({ "command": command }).to_string();
    let call = ToolCall::new(format!("call_{}", session.entries().len()), "shell", arguments);
    session.append(Message::assistant(call.clone()));

    let (mut output, pipe) = io::pipe()?;
    let mut child = Command::new("sh")
        .args(["-c", command])
        .stdin(Stdio::null())
        .stdout(pipe.try_clone()?)
        .stderr(pipe)
        .spawn()?;
    let family = Family::for_model(MODEL);
    let (mut stream, mut tally) = (Cap::new(Budget::chars(1_300)).stream(), family.tally());
    let mut buffer = vec![0; 1 << 16];
    while let read @ 1.. = io::Read::read(&mut output, &mut buffer)? {
        stream.push(&buffer[..read]);
        tally.push(&buffer[..read]);
    }
    let (status, capped) = (child.wait()?, stream.finish());

    let (bytes, lines, tokens) = (capped.total_bytes, capped.total_lines, tally.count());
    writeln!(out, "━━ produced: bytes {bytes}, lines {lines}, tokens {tokens}, {status}")?;
    writeln!(
        out,
        "━━ the context saw: characters {}, tokens {}",
        capped.text.chars().count(),
        family.count(&capped.text)
    )?;
    writeln!(out, "{}\n", capped.text.trim_end())?;
    session.append(ToolResult::new(call.id, capped).error(!status.success()));
    Ok(tokens)
}
