// Who may sign in, and what each role may do.
const fs = require("node:fs");
const path = require("node:path");

/** @typedef {{ username: string, password: string, role: string, team: string }} Account */

// Contractors use the portal, and see only their own team's records there. Technicians may also look at the flows.
// Only engineers deploy flows or read what the flows store.
const CONTRACTOR = ["portal.read", "portal.write", "status.read", "library.read"];

/** @type {Record<string, string | string[]>} */
const ROLES = {
    contractor: CONTRACTOR,
    technician: [...CONTRACTOR, "flows.read", "nodes.read", "plugins.read", "settings.read", "library.write"],
    engineer: "*",
};

/** @type {Account[]} */
const accounts = JSON.parse(fs.readFileSync(path.join(/** @type {string} */ (process.env.DATA_DIR), "accounts.json"), "utf8"));

/**
 * @param {string} username
 * @returns {Promise<(Account & { permissions: string | string[] }) | null>}
 */
async function findUser(username) {
    const account = accounts.find((candidate) => candidate.username === username);
    return account ? { ...account, permissions: ROLES[account.role] } : null;
}

module.exports = { findUser };
