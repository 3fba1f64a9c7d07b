//! A long, linear Pi session: prompts, replies that call tools, and source code as their results.

use serde_json::{Value, json};

const LINES: [&str; 6] = [
    "import { readFile } from \"node:fs/promises\";\n",
    "export function parse(text: string): Node[] {\n",
    "\tconst parts = text.split(\"\\n\");\n",
    "\t// Skip blank lines — they carry nothing.\n",
    "\treturn parts.filter(Boolean).map(toNode);\n",
    "}\n",
];

pub fn generate(entries: usize) -> String {
    const TIME: &str = "2026-03-01T09:00:00.000Z";
    let id = |n: usize| format!("{:08x}", (n as u32).wrapping_mul(0x9E37_79B1));
    let header = json!({"type": "session", "version": 3, "id": "bench", "timestamp": TIME, "cwd": "/project"});
    let entry = |n: usize| {
        let parent = json!(n.checked_sub(1).map(id));
        let start = format!(r#"{{"type":"message","id":"{}","parentId":{parent}"#, id(n));
        format!("{start},\"timestamp\":\"{TIME}\",\"message\":{}}}\n", message(n))
    };
    format!("{header}\n") + &(0..entries).map(entry).collect::<String>()
}

/// A turn is a prompt, nine calls with their results, and an answer.
fn message(n: usize) -> Value {
    let text = |text: String| json!({"type": "text", "text": text});
    let call_id = |n: usize| format!("toolu_01{:022x}", n as u128 * 0x9E37_79B9_7F4A_7C15);
    let mut message = match n % 20 {
        0 => {
            json!({"role": "user", "content": [text(format!("Now look at module {n}, and fix what is wrong there."))]})
        }
        19 => reply(n, text(format!("Module {n} is fixed, and its tests pass.")), "stop"),
        step if step % 2 == 1 => {
            let arguments = json!({"path": format!("src/module_{n}.ts")});
            reply(
                n,
                json!({"type": "toolCall", "id": call_id(n), "name": "read", "arguments": arguments}),
                "toolUse",
            )
        }
        _ => {
            let source = LINES.iter().cycle().skip(n % 6).take(1 + n % 21).copied().collect();
            json!({"role": "toolResult", "toolCallId": call_id(n - 1), "toolName": "read", "content": [text(source)], "isError": false})
        }
    };
    message["timestamp"] = (1_772_355_600_000 + n).into();
    message
}

fn reply(n: usize, block: Value, stop: &str) -> Value {
    let cost = json!({"input": 0.000015, "output": 0.003525, "cacheRead": 0.0201, "cacheWrite": 0.00125, "total": 0.02489});
    let usage = json!({"input": 3, "output": 141, "cacheRead": 40_000 + n, "cacheWrite": 200, "totalTokens": 40_344 + n, "cost": cost});
    json!({"role": "assistant", "content": [block], "api": "anthropic-messages", "provider": "anthropic", "model": "claude-opus-4-5", "usage": usage, "stopReason": stop})
}
