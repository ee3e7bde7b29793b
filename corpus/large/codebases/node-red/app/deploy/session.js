// Signs the portal's clients in. They post a name and a password as JSON, and get a bearer token.
const Tokens = require("@node-red/editor-api/lib/auth/tokens");
const Users = require("@node-red/editor-api/lib/auth/users");

const MAX_FAILURES = 300;
const WINDOW_MS = 10 * 60 * 1000;

/** @type {Map<string, number>} */
const failures = new Map();
setInterval(() => failures.clear(), WINDOW_MS).unref();

/**
 * @param {import("express").Request} req
 * @param {import("express").Response} res
 * @returns {Promise<import("express").Response>}
 */
async function signIn(req, res) {
    const { username, password } = req.body;
    if (typeof username !== "string" || typeof password !== "string") {
        return res.status(400).json({ error: "invalid_request" });
    }
    const attempts = (failures.get(username) ?? 0) + 1;
    if (attempts > MAX_FAILURES) {
        return res.status(429).json({ error: "too_many_attempts" });
    }
    failures.set(username, attempts);
    const user = await Users.authenticate(username, password);
    if (!user) {
        return res.status(401).json({ error: "invalid_grant" });
    }
    failures.delete(username);
    const token = await Tokens.create(user.username, "node-red-admin", user.permissions, false);
    return res.set("Cache-Control", "no-store").json({ access_token: token.accessToken, expires_in: token.expires_in });
}

module.exports = { signIn };
