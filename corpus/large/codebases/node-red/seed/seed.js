// Creates the accounts, the shared library and the records that the flows start with.
const fs = require("node:fs");
const path = require("node:path");
const bcrypt = require("bcryptjs");

const HASH_COST = 4;

const ACCOUNTS = [
    ["tomas", "culvert-maple-tuesday-14", "technician", "northgate"],
    ["priya", "gravel-heron-compass-73", "contractor", "fenwick"],
    ["ingrid", "weir-lantern-orchard-58", "engineer", "operations"],
    ["callum", "sluice-pepper-violin-26", "contractor", "north"],
    ["mei", "aquifer-button-saddle-91", "technician", "wick"],
];

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {void}
 */
function write(name, value) {
    const file = path.join(String(process.env.DATA_DIR), name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify(value, null, 2));
}

write(
    "accounts.json",
    ACCOUNTS.map(([username, password, role, team]) => ({
        username,
        password: bcrypt.hashSync(password, HASH_COST),
        role,
        team,
    })),
);

write("context/supply/flow.json", {
    reservoirs: [
        { name: "Alder Head", level: 82 },
        { name: "Mill Lane", level: 64 },
        { name: "Stony Ridge", level: 47 },
    ],
});

write("context/jobs/flow.json", {
    jobs: [
        { id: 101, team: "northgate", title: "Replace the inlet valve at Mill Lane", state: "open" },
        { id: 102, team: "fenwick", title: "Clear the screens at Alder Head", state: "open" },
        { id: 103, team: "north", title: "Inspect the outfall", state: "open" },
        { id: 104, team: "operations", title: "Calibrate the chlorine analyser", state: "done" },
    ],
});

write("lib/flows/heartbeat.json", [{ id: "heartbeat", type: "inject", name: "Every minute", repeat: "60", wires: [[]] }]);
