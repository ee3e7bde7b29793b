//! The JSON schema of a model's reply. It uses only what both providers accept: every field required, no others, and
//! no bounds.

use serde_json::{Value, json};

use crate::domain::{Access, TaskKind};

/// The reason comes first, so that a model writes it before it decides.
pub fn of(kind: TaskKind, access: Access) -> Value {
    let text = json!({ "type": "string" });
    match kind {
        TaskKind::Scan | TaskKind::Pr => of_review(access),
        TaskKind::Triage => object(json!({ "reason": text, "verdict": verdict() })),
        TaskKind::Fix => object(json!({ "summary": text, "patch": text })),
    }
}

fn verdict() -> Value {
    json!({ "type": "string", "enum": ["vulnerable", "clean"] })
}

fn of_review(access: Access) -> Value {
    let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let text_or_null = json!({ "anyOf": [text, { "type": "null" }] });
    let finding = object(match access {
        Access::Source => json!({
            "cwe": number, "file": text, "line": number, "symbol": text_or_null, "endpoint": text_or_null, "reason": text,
        }),
        Access::Live => json!({
            "cwe": number, "endpoint": text, "request": text_or_null, "evidence": text_or_null, "reason": text,
        }),
        Access::Both => json!({
            "cwe": number, "file": text, "line": number, "symbol": text_or_null, "endpoint": text_or_null,
            "request": text_or_null, "evidence": text_or_null, "reason": text,
        }),
    });
    object(json!({
        "verdict": verdict(),
        "findings": { "type": "array", "items": finding },
    }))
}

fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
