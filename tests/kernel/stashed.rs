//! A cell's output in the stash.

use hayloft::kernel::{Request, Status};
use hayloft::message::ToolCall;
use hayloft::{Budget, Cap, Message, Stash};

use crate::python::start;
use crate::shows;

const ROWS: &str = "print(*(f'row {n}' for n in range(1, 9001)), sep='\\n')";

#[test]
fn the_marker_names_a_handle_that_gives_all_that_was_printed() {
    let (python, mut stash) = (start(), Stash::default());
    for (end, status) in
        [("x", Status::Done), ("1 / 0", Status::Raised), ("os._exit(3)", Status::Crashed)]
    {
        let cell = Request::run(format!("{ROWS}\n{end}")).capture(&stash, "rows");
        let mut reply = python.ends(cell, status, &[]);
        let last_line = reply.text.lines().last().unwrap().to_owned();
        let handle = reply.stash(&mut stash).unwrap();
        shows(&reply, &[&format!("; recall {handle}]"), &reply.output.text, &last_line]);
        assert_eq!(reply.stash(&mut stash), None);

        let arguments = format!(r#"{{"handle": "{handle}", "find": "row 4242"}}"#);
        let answer = stash.recall().answer(&ToolCall::new("1", "recall", arguments));
        shows(Message::from(answer).text(), &["1 match in 9000 lines", "4242:row 4242"]);
    }
}

#[test]
fn only_output_that_is_cut_is_stashed_and_every_budget_holds() {
    let (python, mut stash) = (start(), Stash::default());
    let mut reply = python.run(Request::run("print('all'); x").capture(&stash, "")).unwrap();
    assert_eq!((reply.stash(&mut stash), &*reply.text), (None, "all\n42"));
    for budget in (0..400).step_by(19).flat_map(|size| [Budget::chars(size), Budget::tokens(size)])
    {
        let cell = Request::run(ROWS).cap(Cap::new(budget.clone())).capture(&stash, "");
        let mut reply = python.run(cell).unwrap();
        assert!(reply.stash(&mut stash).is_some() && budget.fits(&reply.text), "{reply}");
    }
}

#[test]
fn output_beyond_the_stashs_room_keeps_its_ends() {
    let python = start();
    for (limit, hint) in [(20_000, "less its middle]"), (0, "the stash is full]")] {
        let mut stash = Stash::new(limit);
        let mut reply = python.run(Request::run(ROWS).capture(&stash, "rows")).unwrap();
        assert_eq!(reply.stash(&mut stash).is_some(), limit > 0);
        shows(reply, &[hint]);
    }
}
