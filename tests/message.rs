//! Messages and their size.

use hayloft::message::{
    Block, Json, Media, Reasoning, Reply, Role, Sizer, Stop, Text, Tool, ToolCall, ToolResult,
    Usage,
};
use hayloft::{Budget, Cap, Message, Session};

/// Counts bytes, so that sizes can be worked out by hand.
fn by_bytes(model: &str) -> Sizer {
    Sizer::for_model(model).counter(str::len)
}

fn png(width: u32, height: u32, len: usize) -> Media {
    let mut data =
        [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &width.to_be_bytes(), &height.to_be_bytes()]
            .concat();
    data.resize(len, 7);
    Media::data("image/png", data)
}

#[test]
fn pixels_are_read_from_each_format() {
    // Blank images as Pillow saves them: PNG, GIF, three kinds of WebP and a progressive JPEG.
    for encoded in [
        "iVBORw0KGgoAAAANSUhEUgAAASwAAAARAQAAAABPlawfAAAAD0lEQVR4nGNgGAWjYNABAAKXAAEZd81oAAAAAElF\
         TkSuQmCC",
        "R0lGODdhLAERAIcAAAAAAAEBAQICAgMDAwQEBAUFBQYGBgcHBwgICAkJCQoKCgsLCwwMDA0NDQ4ODg8PDxAQEBER\
         ERISEhMTExQUFBUVFRYWFhcXFxgYGBkZGRoaGhsbGxwcHB0dHR4eHh8fHyAgICEhISIiIiMjIyQkJCUlJSYmJicn\
         JygoKCkpKSoqKisrKywsLC0tLS4uLi8vLzAwMDExMTIyMjMzMzQ0NDU1NTY2Njc3Nzg4ODk5OTo6Ojs7Ozw8PD09\
         PT4+Pj8/P0BAQEFBQUJCQkNDQ0REREVFRUZGRkdHR0hISElJSUpKSktLS0xMTE1NTU5OTk9PT1BQUFFRUVJSUlNT\
         U1RUVFVVVVZWVldXV1hYWFlZWVpaWltbW1xcXF1dXV5eXl9fX2BgYGFhYWJiYmNjY2RkZGVlZWZmZmdnZ2hoaGlp\
         aWpqamtra2xsbG1tbW5ubm9vb3BwcHFxcXJycnNzc3R0dHV1dXZ2dnd3d3h4eHl5eXp6ent7e3x8fH19fX5+fn9/\
         f4CAgIGBgYKCgoODg4SEhIWFhYaGhoeHh4iIiImJiYqKiouLi4yMjI2NjY6Ojo+Pj5CQkJGRkZKSkpOTk5SUlJWV\
         lZaWlpeXl5iYmJmZmZqampubm5ycnJ2dnZ6enp+fn6CgoKGhoaKioqOjo6SkpKWlpaampqenp6ioqKmpqaqqqqur\
         q6ysrK2tra6urq+vr7CwsLGxsbKysrOzs7S0tLW1tba2tre3t7i4uLm5ubq6uru7u7y8vL29vb6+vr+/v8DAwMHB\
         wcLCwsPDw8TExMXFxcbGxsfHx8jIyMnJycrKysvLy8zMzM3Nzc7Ozs/Pz9DQ0NHR0dLS0tPT09TU1NXV1dbW1tfX\
         19jY2NnZ2dra2tvb29zc3N3d3d7e3t/f3+Dg4OHh4eLi4uPj4+Tk5OXl5ebm5ufn5+jo6Onp6erq6uvr6+zs7O3t\
         7e7u7u/v7/Dw8PHx8fLy8vPz8/T09PX19fb29vf39/j4+Pn5+fr6+vv7+/z8/P39/f7+/v///ywAAAAALAERAEAI\
         dAABCBxIsKDBgwgTKlzIsKHDhxAjSpxIsaLFixgzatzIsaPHjyBDihxJsqTJkyhTqlzJsqXLlzBjypxJs6bNmzhz\
         6tzJs6fPn0CDCh1KtKjRo0iTKl3KtKnTp1CjSp1KtarVq1izat3KtavXr2DDih1LVmZAADs=",
        "UklGRkQAAABXRUJQVlA4IDgAAACwBACdASosAREAP/3+/3+/uzayIOgD8D+JaQAAB3ZVfL3GnvJvp06dOnTp06b4\
         AP7mtQAAAAAAAA==",
        "UklGRiAAAABXRUJQVlA4TBQAAAAvKwEEAAcQEf0PAAnh/3wpov8pIQ==",
        "UklGRm4AAABXRUJQVlA4WAoAAAAQAAAAKwEAEAAAQUxQSA8AAAABBxAREQASwv/5UkT/U0IAVlA4IDgAAACwBACd\
         ASosAREAP/3+/3+/uzayIOgD8D+JaQAAB3ZVfL3GnvJvp06dOnTp06b4AP7mtQAAAAAAAA==",
        "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAP//////////////////////////////////////////////////////\
         ////////////////////////////////wgALCAARASwBAREA/8QAFQABAQAAAAAAAAAAAAAAAAAAAAL/2gAIAQEA\
         AAABkAAAAAAAAAAAAAAAAAAH/8QAFBABAAAAAAAAAAAAAAAAAAAAYP/aAAgBAQABBQJl/8QAFBABAAAAAAAAAAAA\
         AAAAAAAAYP/aAAgBAQAGPwJl/8QAFBABAAAAAAAAAAAAAAAAAAAAYP/aAAgBAQABPyFl/9oACAEBAAAAEAAAAAAA\
         AAAAAAAAAAAAP//EABQQAQAAAAAAAAAAAAAAAAAAAGD/2gAIAQEAAT8QZf/Z",
    ] {
        assert_eq!(Media::base64("image/*", encoded).unwrap().pixels, Some((300, 17)), "{encoded}");
    }
}

#[test]
fn a_jpeg_is_not_sized_by_its_thumbnail() {
    let frame = |side: u8| [0xff, 0xc0, 0, 8, 8, 0, side, 0, side, 1];
    let data = [&[0xff, 0xd8, 0xff, 0xe1, 0, 12][..], &frame(16), &frame(200)].concat();
    assert_eq!(Media::data("image/jpeg", data.clone()).pixels, Some((200, 200)));
    assert_eq!(Media::data("image/jpeg", data[..20].to_vec()).pixels, None);
}

#[test]
fn images_follow_each_providers_formula() {
    let sizes = [(200, 200), (1000, 1000), (1920, 1080), (2000, 1500), (3840, 2160)];
    for (model, tokens) in [
        ("claude-sonnet-4-6", [64, 1296, 1560, 1564, 1560]),
        ("claude-opus-4-7", [64, 1296, 2691, 3888, 4784]),
    ] {
        assert_eq!(
            sizes.map(|(width, height)| Sizer::for_model(model).image(width, height)),
            tokens
        );
    }
    for (model, width, height, tokens) in [
        ("gpt-5.4", 1024, 1024, 1_229),
        ("gpt-5.4", 4000, 4000, 3_000),
        ("gpt-5.5", 4000, 4000, 12_000),
        ("openai/GPT-5.6-sol", 4000, 3000, 14_100),
        ("gpt-4.1-mini", 1800, 2400, 2_353),
        ("gpt-4o-2024-08-06", 1024, 1024, 765),
        ("gpt-4o", 2048, 4096, 1_105),
        ("gpt-5", 1024, 1024, 630),
        ("o3", 1024, 1024, 675),
        ("gemini-3.1-pro-preview", 4000, 3000, 1_120),
        ("gemini-2.5-flash", 1600, 900, 1_548),
        ("my-own-model", 4000, 3000, 14_100),
        ("my-own-model", 10, 10, 1_120),
    ] {
        assert_eq!(Sizer::for_model(model).image(width, height), tokens, "{model}");
    }
}

#[test]
fn a_large_image_is_sized_by_its_pixels_and_not_its_bytes() {
    let sizer = Sizer::for_model("claude-opus-5");
    let image = Block::image(png(1000, 1000, 1_500_000));
    assert_eq!(sizer.message(&Message::user(image.clone())), 3 + 1_296);
    assert_eq!(sizer.message(&ToolResult::new("x", image).into()), 3 + 25 + 1_296);
}

#[test]
fn documents_are_sized_by_their_text_or_pages() {
    let size =
        |media| by_bytes("gemini-4-carbon").message(&Message::user(Block::document(media))) - 3;
    let pdf = "%PDF-1.4 <</Type /Pages>> <</Type /Page>> <</Type/Page/Parent 1 0 R>>";
    assert_eq!(size(Media::data("text/plain", "twelve bytes")), 12);
    assert_eq!(size(Media::data("text/plain", &b"caf\xe9"[..])), 6);
    assert_eq!(size(Media::data("text/plain", "")), 0);
    assert_eq!(size(Media::data("application/pdf", pdf)), 2 * (1_500 + 1_120));
    assert_eq!(size(Media::file("application/pdf", "file_1").with_pages(9)), 9 * (1_500 + 1_120));
}

#[test]
fn a_document_in_another_encoding_is_still_text() {
    let size = |media| by_bytes("gpt-5").message(&Message::user(Block::document(media))) - 3;
    for media_type in ["application/json", "application/octet-stream", ""] {
        assert_eq!(size(Media::data(media_type, &b"[\"caf\xe9\"]"[..])), 10);
    }
}

#[test]
fn compressed_pages_are_counted_by_the_streams_that_draw_them() {
    let stream =
        |keys: &str| format!("1 0 obj\n<<{keys}/Length 2>>\nstream\nxx\nendstream\nendobj\n");
    let font = stream("/Length1 9") + &stream("");
    let others = stream("/Type/ObjStm/N 40") + &stream("/Subtype /Image") + &font.repeat(2);
    let pdf = format!("%PDF-1.5\n{}{others}", stream("/Filter/FlateDecode").repeat(30));
    let message = Message::user(Block::document(Media::data("application/pdf", pdf)));
    assert_eq!(by_bytes("gemini-3-pro").message(&message), 3 + 31 * (1_500 + 1_120));
    assert_eq!(by_bytes("gemini-3-pro").upper().message(&message), 3 + 32 * (3_000 + 1_120));
}

#[test]
fn a_name_has_the_rules_of_the_model_in_it() {
    let reply = thought(Usage { reasoning: Some(700), ..Usage::default() }, Stop::Complete);
    let messages = [reply, Message::user(Block::image(png(4000, 3000, 24)))];
    for (name, plain) in [
        ("azure-eastus2-gpt-5.6", "gpt-5.6"),
        ("prod-01-gpt-5.6", "gpt-5.6"),
        ("mini-pool-gpt-4.1", "gpt-4.1"),
        ("codex-proxy-gpt-5.1", "gpt-5.1"),
        ("gpt-5-08-07", "gpt-5"),
        ("gpt-41", "gpt-4.1"),
        ("gpt-41-mini", "gpt-4.1-mini"),
        ("gpt-35-turbo", "gpt-3.5-turbo"),
        ("openai.gpt-oss-120b-1:0", "gpt-oss-120b"),
        ("eu-west-1.claude-opus-4-6", "claude-opus-4-6"),
        ("claude-35-sonnet", "claude-3-5-sonnet"),
        ("claude-37-sonnet", "claude-3-7-sonnet"),
        ("claude-sonnet-45", "claude-sonnet-4-5"),
        ("claude-4.5-opus", "claude-opus-4-5"),
        ("us-central1-gemini-3.5-flash", "gemini-3.5-flash"),
        ("gemini-flash-1.5", "gemini-1.5-flash"),
        ("gemini-25-pro", "gemini-2.5-pro"),
    ] {
        let size = |model| by_bytes(model).request(&messages, []);
        assert_eq!(size(name), size(plain), "{name}");
    }
}

#[test]
fn an_unknown_block_is_not_sized_by_its_base64() {
    let size = |json: &str, payload: &str| {
        let block = Block::unknown(json.replace('@', payload).parse().unwrap());
        let usage = Usage { output: 520, reasoning: Some(500), ..Usage::default() };
        let message = Message::assistant(block).with_reply(Reply::new("test", "test").usage(usage));
        by_bytes("claude-opus-5").message(&message) - 3 - 500 - (json.len() - 1)
    };
    let noise = "Qk+/".repeat(10_000);
    let square = format!("iVBORw0KGgoAAAANSUhEUgAAA+gAAAPo{noise}");
    assert_eq!(size(r#"{"type":"redacted_thinking","data":"@"}"#, &noise), 0);
    assert_eq!(size(r#"{"type":"reasoning.encrypted","data":"@"}"#, &noise.replace('/', "\\/")), 0);
    assert_eq!(size(r#"{"type":"image_generation_call","result":"@"}"#, &noise), 0);
    assert_eq!(size(r#"{"type":"image_generation_call","result":"@"}"#, &square), 1_296);
    assert_eq!(size(r#"{"url":"@"}"#, &format!("data:image/png;base64,{square}")), 1_296);
    assert_eq!(size(r#"{"type":"web_search_result","encrypted_content":"@"}"#, &noise), 7_500);
    assert_eq!(size(r#"{"type":"mcp_call","output":"@"}"#, &"some words ".repeat(100)), 1_100);
}

fn thought(usage: Usage, stop: Stop) -> Message {
    let reasoning = Reasoning::new("hmm").signed("Q".repeat(50_000));
    Message::assistant(reasoning)
        .with("Done.")
        .with_reply(Reply::new("test", "test").usage(usage).stop(stop))
}

#[test]
fn reasoning_is_sized_by_usage_and_never_by_its_signature() {
    let (sizer, output) = (by_bytes("claude-opus-5"), Usage { output: 905, ..Usage::default() });
    let reported = Usage { reasoning: Some(700), ..output };
    assert_eq!(sizer.message(&thought(reported, Stop::Complete)), 3 + 5 + 700);
    assert_eq!(sizer.message(&thought(output, Stop::Complete)), 3 + 5 + 900);
    assert_eq!(
        sizer.message(&thought(Usage { reasoning: Some(0), ..output }, Stop::Complete)),
        3 + 5 + 3
    );
    assert_eq!(sizer.message(&thought(reported, Stop::Interrupted)), 3 + 5 + 3);

    let reply = Reply::new("test", "test").usage(reported);
    for fields in [
        r#"{"thoughtSignature":"QQ=="}"#,
        r#"{"extra_content":{"google":{"thought_signature":"QQ=="}}}"#,
        r#"{"reasoning_details":[]}"#,
    ] {
        let signed = Message::assistant(Block::from("Done.").with_native(fields.parse().unwrap()));
        assert_eq!(sizer.message(&signed.with_reply(reply.clone())), 3 + 5 + 700, "{fields}");
    }
    // Nothing here can carry the reasoning back.
    assert_eq!(sizer.message(&Message::assistant("Done.").with_reply(reply)), 3 + 5);
}

#[test]
fn older_models_drop_reasoning_at_the_next_user_turn() {
    let reply = thought(Usage { reasoning: Some(700), ..Usage::default() }, Stop::Complete);
    let messages = [Message::user("a"), reply.clone(), Message::user("b"), reply];
    let keeping = [
        "claude-opus-4-5-20251101",
        "claude-sonnet-4-6",
        "claude-fable-5-2",
        "gpt-5.6",
        "gemini-3.5-flash",
        "other",
    ];
    let dropping = [
        "claude-opus-4-1",
        "claude-sonnet-4-20250514",
        "claude-3-7-sonnet",
        "claude-haiku-4-5",
        "gpt-5.5",
        "o3",
        "gemini-2.5-pro",
    ];
    for (models, reasoning) in [(&keeping[..], 1_400), (&dropping, 700)] {
        for model in models {
            assert_eq!(
                by_bytes(model).request(&messages, []),
                3 + 4 * 3 + 12 + reasoning,
                "{model}"
            );
        }
    }
}

#[test]
fn tools_bring_the_providers_prompt() {
    let tools = [Tool::new("ls", "Lists.", "{}".parse().unwrap())];
    assert_eq!(by_bytes("claude-opus-5").tools(&tools), 350 + 12 + 10);
    assert_eq!(by_bytes("claude-opus-5").upper().request([], &tools), 3 + 804 + 12 + 10);
    assert_eq!(by_bytes("claude-opus-5").tools([]), 0);
}

#[test]
fn results_never_nest() {
    let nested =
        (0..100_000).fold(ToolResult::new("x", "core"), |inner, _| ToolResult::new("y", inner));
    assert_eq!(nested.blocks(), [Block::from("core")]);
}

#[test]
fn what_a_provider_sent_is_kept_as_it_was() {
    let unknown = r#"{"type":"server_tool_use", "z":1.10, "a":"\ud83d"}"#;
    let call = ToolCall::new("functions.ls:0", "ls", r#"{"path": "unfinished"#);
    let message =
        Message::new(Role::Assistant, [Block::unknown(unknown.parse().unwrap()), call.into()]);
    assert_eq!(
        message.blocks[0].content,
        hayloft::message::Content::Unknown(Json::new(unknown).unwrap())
    );
    assert_eq!(message.calls().next().unwrap().arguments, r#"{"path": "unfinished"#);
    assert_eq!(Json::from(serde_json::json!({"z": 1, "a": 2})).as_str(), r#"{"a":2,"z":1}"#);
}

#[test]
fn bad_payloads_name_the_cause() {
    assert!(
        Json::new("{} {}").unwrap_err().to_string().starts_with("not JSON: trailing characters")
    );
    assert!(
        Media::base64("image/png", "a?==").unwrap_err().to_string().starts_with("not base64: ")
    );
    assert!(Text::from_utf8(vec![0xff].into()).unwrap_err().to_string().starts_with("not UTF-8: "));
    assert!(Json::new("[".repeat(1_000_000)).is_err());
}

#[test]
fn debug_never_dumps_a_payload() {
    let message = Message::user("x".repeat(1_000_000)).with(Block::image(png(1, 1, 1_000_000)));
    assert!(format!("{message:?}").len() < 600);
}

#[test]
fn the_main_types_cross_threads() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(
        Budget,
        Cap,
        hayloft::cap::Stream,
        Message,
        Session,
        Sizer,
        hayloft::message::Error,
    )>();
}
