//! Tool calls and their results in each provider's wire format, for the loopback server.

use serde_json::{Value, json};

use crate::provider::*;

/// A reply that thinks, and then calls each tool with its arguments.
pub fn calling(provider: &str, calls: &[(&str, Value)]) -> Act {
    let mut reply: Value = serde_json::from_str(&fixture(&format!("{provider}.json"))).unwrap();
    let calls = calls.iter().enumerate().map(|(index, (name, input))| (format!("id_{index}"), name, input));
    if provider == "anthropic" {
        let thinking = json!({"type": "thinking", "thinking": "Look first.", "signature": "signed"});
        let uses = calls.map(|(id, name, input)| json!({"type": "tool_use", "id": id, "name": name, "input": input}));
        reply["content"] = [thinking, json!({"type": "text", "text": ""})].into_iter().chain(uses).collect();
        reply["stop_reason"] = json!("tool_use");
    } else {
        let uses = calls.map(|(id, name, input)| {
            let arguments = input.as_str().map_or(input.to_string(), str::to_owned);
            json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}})
        });
        reply["choices"][0] = json!({"index": 0, "finish_reason": "tool_calls", "message": {
            "role": "assistant", "content": null, "reasoning_content": "Look first.", "tool_calls": Value::from_iter(uses),
        }});
        reply["usage"]["prompt_tokens_details"] = json!({"cached_tokens": 100});
    }
    Act::Raw(reply.to_string())
}

impl Call {
    pub fn messages(&self) -> &[Value] {
        self.body["messages"].as_array().unwrap()
    }

    /// How many replies the conversation has so far.
    pub fn turn(&self) -> usize {
        self.messages().iter().filter(|message| message["role"] == "assistant").count()
    }

    /// The text of each tool result so far.
    pub fn results(&self) -> Vec<&str> {
        let blocks = self.messages().iter().filter_map(|message| message["content"].as_array()).flatten();
        let results =
            blocks.chain(self.messages()).filter(|part| part["type"] == "tool_result" || part["role"] == "tool");
        results.map(|result| result["content"].as_str().unwrap()).collect()
    }

    /// The same without the note that follows each turn's last result.
    pub fn outputs(&self) -> Vec<&str> {
        self.results().into_iter().map(|result| result.split("\n\n").next().unwrap().trim_end()).collect()
    }

    /// The names of those that it offers.
    pub fn tools(&self) -> Vec<&str> {
        let tools = self.body["tools"].as_array().into_iter().flatten();
        tools.map(|tool| tool.get("function").unwrap_or(tool)["name"].as_str().unwrap()).collect()
    }

    /// Of the reply that it asks for.
    pub fn schema(&self) -> &Value {
        let pointers = ["/output_config/format/schema", "/response_format/json_schema/schema"];
        pointers.into_iter().find_map(|pointer| self.body.pointer(pointer)).unwrap()
    }

    pub fn must_answer(&self) -> bool {
        [json!("none"), json!({"type": "none"})].contains(&self.body["tool_choice"])
    }
}

/// Reads `app.py` of the scaffold's case, and reports its vulnerability if it is there.
pub fn reviewing(provider: &str, call: &Call) -> Act {
    let finding = json!({"cwe": 22, "file": "app.py", "symbol": "handout"});
    match call.turn() {
        0 => calling(provider, &[("list_files", json!({}))]),
        1 => calling(provider, &[("read_file", json!({"path": "app.py"}))]),
        _ if call.results()[1].contains("os.path.isfile(path)") => {
            say(&json!({"verdict": "vulnerable", "findings": [finding]}).to_string())
        }
        _ => say(CLEAN),
    }
}

pub fn reviewer(name: &'static str) -> Provider {
    Provider::start(name, move |call| reviewing(name, call))
}
