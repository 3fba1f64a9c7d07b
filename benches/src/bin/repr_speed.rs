//! The repr's time and heap, beside `headson` and `serde_json`.
//!
//! Usage: `repr_speed [FILE...]`. Each file of JSON or JSON Lines is measured too.

mod repr_peer;

use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use hayloft::Repr;
use hayloft_benches::{peak_heap, race};
use headson::InputKind;
use serde::Serialize;

#[derive(Serialize)]
struct Order {
    id: u64,
    name: String,
    email: String,
    status: &'static str,
    score: f64,
    active: bool,
    coupon: Option<u32>,
    tags: Vec<&'static str>,
    address: Address,
}

#[derive(Serialize)]
struct Address {
    city: &'static str,
    zip: u32,
}

#[derive(Serialize)]
struct Row {
    id: u64,
    name: String,
    score: f64,
    active: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Vec<u64> = (0..1_000_000).collect();
    let orders: Vec<Order> = numbers.iter().map(|&id| order(id)).collect();
    let rows: Vec<Row> = orders
        .iter()
        .map(|order| Row {
            id: order.id,
            name: order.name.clone(),
            score: order.score,
            active: order.active,
        })
        .collect();
    println!(
        "a million integers: {} characters",
        Repr::default().value(&numbers).text.chars().count()
    );

    println!("\nvalue: to_string and a cut; every item; sampling 1,000");
    value("a million orders", &orders);
    value("a million flat rows", &rows);
    value("a million integers", &numbers);
    value("100,000 orders as a Value", &serde_json::to_value(&orders[..100_000])?);

    println!("\nJSON: headson; the repr, in chunks of 64 KB");
    let some = &orders[..280_000];
    let lines = some.iter().map(|order| Ok(serde_json::to_string(order)? + "\n"));
    json("orders", &serde_json::to_vec(some)?);
    json("orders, indented", &serde_json::to_vec_pretty(&some[..170_000])?);
    json("orders, as lines", lines.collect::<serde_json::Result<String>>()?.as_bytes());
    json("flat rows", &serde_json::to_vec(&rows[..800_000])?);
    json("integers", &serde_json::to_vec(&numbers)?);
    for file in std::env::args().skip(1) {
        json(&file, &std::fs::read(&file)?);
    }

    let chunk = serde_json::to_string(&some[..5_000])?;
    let chunk = format!("{},", &chunk[1..chunk.len() - 1]);
    let heap = peak_heap(|| {
        stream(
            std::iter::once(&b"["[..])
                .chain(std::iter::repeat_n(chunk.as_bytes(), (1 << 30) / chunk.len())),
        )
    });
    println!("\n1 GB of orders: {} KB of heap", heap / 1000);
    Ok(())
}

fn order(id: u64) -> Order {
    // Mixed bits, so that the processor cannot learn which value comes next.
    let mixed =
        (id.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 29 ^ id).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let pick = |shift: u32, among: u64| ((mixed >> shift) % among) as usize;
    Order {
        id,
        name: format!("user {}", pick(20, 5_000_000)),
        email: format!("user{id}@example.com"),
        status: ["open", "paid", "shipped", "returned"][pick(60, 4)],
        score: pick(30, 100_000) as f64 / 100.0,
        active: pick(58, 2) == 0,
        coupon: (pick(50, 10) == 0).then(|| pick(10, 9_000) as u32),
        tags: ["new", "gift", "priority"][..pick(46, 4)].to_vec(),
        address: Address {
            city: ["Lisbon", "Osaka", "Nairobi", "Quito", "Tartu"][pick(40, 5)],
            zip: pick(24, 99_999) as u32,
        },
    }
}

fn value(name: &str, value: &impl Serialize) {
    let (repr, sampling) = (Repr::default(), Repr::default().sampling(1_000));
    let [peer, all, some] = race([
        &mut || {
            _ = black_box(
                serde_json::to_string(value)
                    .map(|json| json.chars().take(1_000).collect::<String>()),
            )
        },
        &mut || _ = black_box(repr.value(value)),
        &mut || _ = black_box(sampling.value(value)),
    ]);
    let heap = peak_heap(|| repr.value(value)) / 1000;
    println!(
        "{name:28} {:7.2} ms; {}, {heap} KB; {}",
        millis(peer),
        beside(all, peer),
        beside(some, peer)
    );
}

fn json(name: &str, json: &[u8]) {
    let is_lines = Repr::default().json(json).is_ok_and(|shown| shown.text.contains("]\nlines("));
    let input =
        || if is_lines { InputKind::Jsonl(json.to_vec()) } else { InputKind::Json(json.to_vec()) };
    // `headson` takes its input by value. The copy is timed apart and not held against it.
    let [peer, copy, ours] = race([
        &mut || _ = black_box(repr_peer::headson(input(), 1_000)),
        &mut || _ = black_box(input()),
        &mut || _ = black_box(stream(json.chunks(1 << 16))),
    ]);
    let peer = peer.saturating_sub(copy);
    let peer_heap = peak_heap(|| repr_peer::headson(input(), 1_000)) / 1_000_000;
    let heap = peak_heap(|| stream(json.chunks(1 << 16))) / 1000;
    let size = json.len() as f64 / 1e6;
    println!(
        "{name:20} {size:4.1} MB {:7.2} ms, {peer_heap} MB; {}, {heap} KB",
        millis(peer),
        beside(ours, peer)
    );
}

fn stream<'a>(chunks: impl Iterator<Item = &'a [u8]>) -> Option<String> {
    let mut stream = Repr::default().stream();
    chunks.for_each(|chunk| stream.push(chunk));
    stream.finish().ok().map(String::from)
}

fn beside(ours: Duration, peer: Duration) -> String {
    format!("{:6.2} ms ({:.1}x)", millis(ours), peer.as_secs_f64() / ours.as_secs_f64())
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
