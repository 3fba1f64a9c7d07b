//! What counts as naming a changed file.

use hayloft::audit::Fault::*;
use hayloft::audit::{audit, draft};
use hayloft::handoff::Section::FilesChanged;
use hayloft::{Budget, Session};
use serde_json::json;

use crate::{ask, call, changed, edit, editing, finds, found, session};

#[track_caller]
fn misses(paths: &[&str], text: &str, expected: &[&str]) {
    let report = audit(&editing(paths), text);
    let files = found(&report).into_iter().filter(|(fault, _)| *fault != UnknownPath);
    assert_eq!(files.map(|(_, path)| path).collect::<Vec<_>>(), expected, "{text}");
}

#[test]
fn a_path_may_be_written_in_many_ways() {
    let mentions = [
        "Edited src/core/a.ts.",
        "Edited `/app/src/core/a.ts:12:3`",
        "Edited **core/a.ts**, and more",
        "Edited _a.ts_",
        "(see [it](./src/core/a.ts#L4))",
        "Edited src\\core\\a.ts's header",
        "Edited @src/core/a.ts",
        "Edited app/src/core/a.ts",
        "Edited .../core/a.ts",
        "Edited file:///app/src/core/a.ts",
        "Edited src/{core, web}/{a,b}.ts",
        "修改了src/core/a.ts文件。",
        "| a.ts | done |",
    ];
    mentions.iter().for_each(|text| misses(&["src/core/a.ts"], text, &[]));
    for path in [
        "app/(shop)/[id]/page.tsx",
        "a/[[...slug]].tsx",
        "Makefile",
        ".env",
        "文档/说明.md",
        "__init__.py",
    ] {
        misses(&[path], &format!("Edited {path}, as asked."), &[]);
    }
    misses(&["My Notes/to do.md"], "Edited `My Notes/to do.md` today", &[]);
}

#[test]
fn a_near_miss_is_no_mention() {
    let misnamings = [
        "a.tsx",
        "data.ts",
        "a.ts.bak",
        "web/a.ts",
        "a.test.ts",
        "src/core/",
        "src/core/*.ts",
        "A.ts",
        "x-a.ts",
    ];
    misnamings.iter().for_each(|text| misses(&["src/core/a.ts"], text, &["src/core/a.ts"]));
}

#[test]
fn one_name_does_not_stand_for_two_files() {
    let both = ["src/lex/mod.rs", "src/parse/mod.rs"];
    misses(&both, "Edited mod.rs", &both);
    misses(&both, "Edited lex/mod.rs", &both[1..]);
    misses(&["README.md", "web/README.md"], "Edited README.md", &["web/README.md"]);
    let layouts = [
        "## Files changed\n### src/lex/\n- mod.rs\n### `src/parse`\n- mod.rs",
        "## Files changed\nIn `src/lex/`:\n- mod.rs\n\nIn `src/parse/`:\n- mod.rs",
        "## Files changed\n- `src/lex/`: mod.rs\n- mod.rs (in src/parse/)",
        "## Files changed\n- `src/`\n  - `lex/`\n    - mod.rs\n  - `parse/`\n    - mod.rs",
        "```\napp/\n└── src/\n    ├── lex/\n    │   └── mod.rs\n    └── parse/\n        └── mod.rs\n```",
    ];
    for layout in layouts {
        misses(&both, layout, &[]);
        misses(&both, &layout.replacen("mod.rs", "other", 1), &both[..1]);
    }
}

#[test]
fn a_list_of_changed_files_must_be_whole() {
    let session = editing(&["a.rs", "b.rs"]);
    finds(&session, "## Done\n- Wrote a.rs and b.rs", &[]);
    finds(&session, "## Files changed\n- a.rs, b.rs", &[]);
    finds(&session, "## Files changed\n- `a.rs` — renamed from `b.rs`", &[]);
    finds(&session, "## Files changed\n- `a.rs` — calls b.rs", &[(UnlistedFile, "b.rs")]);
    finds(&session, "## Done\n- Wrote b.rs\n## Files changed\n- a.rs", &[(UnlistedFile, "b.rs")]);
    finds(&session, "## Goal\nFix b.rs\n## Done\n- Wrote a.rs", &[(UnlistedFile, "b.rs")]);
}

#[test]
fn windows_paths_ignore_case_and_slashes() {
    let mut session = Session::new();
    session.set_info("cwd", r"C:\Work\App");
    for path in [r"c:\work\app\Src\Main.cs", "src/main.cs", r"D:\Other\B.cs"] {
        edit(&mut session, path);
    }
    assert_eq!(changed(&session), ["D:/Other/B.cs", "Src/Main.cs"]);
    finds(&session, r"Edited C:\Work\App\src\MAIN.cs and Other\B.cs.", &[]);
    finds(&session, "Edited Main.cs.", &[(MissingFile, "D:/Other/B.cs")]);
}

#[test]
fn with_no_cwd_relative_and_absolute_paths_meet() {
    let mut session = Session::new();
    for path in ["src/a.rs", "/app/src/a.rs", "src/b.rs"] {
        edit(&mut session, path);
    }
    finds(&session, "Edited src/a.rs and /app/src/b.rs.", &[]);
}

#[test]
fn a_moved_file_goes_by_one_name_and_a_doubtful_one_is_told_apart() {
    let mut session = editing(&["src/a.rs"]);
    call(&mut session, "bash", json!({"command": "mv src/a.rs src/core/"}), "");
    ask(&mut session, "write", json!({"path": "b.rs"}));
    finds(&session, "Moved a.rs.", &[(UnconfirmedFile, "b.rs")]);
}

#[test]
fn hundreds_of_files_fit_in_five_thousand_tokens() {
    const NAMES: [&str; 10] =
        ["user", "order", "cart", "price", "stock", "mail", "login", "search", "report", "audit"];
    let crowded = |n: usize| {
        format!("services/{}/src/handlers/{}_{}.rs", NAMES[n % 10], NAMES[n / 10 % 10], n / 100)
    };
    let scattered = |n: usize| format!("packages/{}-{}/src/index.ts", NAMES[n % 10], n / 10);
    for (path, count) in [(crowded as fn(usize) -> String, 700), (scattered, 700), (crowded, 3_000)]
    {
        let mut session = session();
        (0..count).for_each(|n| _ = edit(&mut session, &path(n)));
        let rendered = draft(&session).render(&Budget::tokens(5_000));
        let omitted = rendered.omitted[FilesChanged].len();
        println!("{} of {count} like {}", count - omitted, path(0));
        assert_eq!(omitted > 0, count > 700);
        assert_eq!(audit(&session, &rendered).findings.len(), omitted);
    }
}
