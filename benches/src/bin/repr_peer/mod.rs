//! `headson`, set up as its command line sets it up for a budget in characters.

use headson::{
    ArraySamplerStrategy, Budget, BudgetKind, Budgets, ColorMode, GrepConfig, InputKind,
    OutputTemplate, PriorityConfig, RenderConfig, Style,
};

/// Its preview with no white space, which is the densest that it offers.
pub fn headson(input: InputKind, chars: usize) -> Result<String, String> {
    let render = RenderConfig {
        template: OutputTemplate::Pseudo,
        indent_unit: String::new(),
        space: String::new(),
        newline: String::new(),
        prefer_tail_arrays: false,
        color_mode: ColorMode::Off,
        color_enabled: false,
        style: Style::Default,
        string_free_prefix_graphemes: None,
        debug: false,
        primary_source_name: None,
        show_fileset_headers: false,
        fileset_tree: false,
        count_fileset_headers_in_budgets: false,
        grep_highlight: None,
    };
    let priority =
        PriorityConfig::for_budget(500, chars, false, ArraySamplerStrategy::Default, false);
    let budgets =
        Budgets { global: Some(Budget { kind: BudgetKind::Chars, cap: chars }), per_slot: None };
    let output = headson::headson(input, &render, &priority, &GrepConfig::default(), budgets);
    output.map(|output| output.text).map_err(|error| error.to_string())
}
