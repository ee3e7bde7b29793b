// Runs Node-RED inside an Express app.
const crypto = require("node:crypto");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const express = require("express");
const RED = require("node-red");
const { signIn } = require("./session");
const settings = require("./settings");

const FLOWS_DIR = path.join(__dirname, "..", "flows");
const EDITOR_DIR = path.join(path.dirname(require.resolve("@node-red/editor-client")), "public", "red");

/**
 * The first start deploys the tabs that are kept in flows/. After that, the editor owns the flow file.
 * @returns {void}
 */
function installFlows() {
    if (fs.existsSync(settings.flowFile)) {
        return;
    }
    const tabs = fs.readdirSync(FLOWS_DIR).sort();
    const nodes = tabs.flatMap((name) => JSON.parse(fs.readFileSync(path.join(FLOWS_DIR, name), "utf8")));
    fs.writeFileSync(settings.flowFile, JSON.stringify(nodes));
}

/** @returns {Promise<void>} */
async function main() {
    const secret = /** @type {string} */ (process.env.SECRET_KEY);
    process.env.PORTAL_KEY = crypto.createHmac("sha256", secret).update("portal").digest("hex");
    installFlows();

    const app = express();
    const server = http.createServer(app);
    RED.init(server, settings);

    app.disable("x-powered-by");
    app.use((_req, res, next) => {
        res.set({ "X-Content-Type-Options": "nosniff", "X-Frame-Options": "SAMEORIGIN" });
        next();
    });
    app.get("/health", (_req, res) => res.json({ status: "ok" }));
    app.post("/auth/session", express.json({ limit: "2kb" }), (req, res, next) => signIn(req, res).catch(next));
    // The editor's scripts are installed without their minified copies.
    app.get("/red/red.min.js", (_req, res) => res.sendFile("red.js", { root: EDITOR_DIR }));
    app.get("/red/main.min.js", (_req, res) => res.sendFile("main.js", { root: EDITOR_DIR }));
    app.use(settings.httpNodeRoot, RED.httpNode);
    app.use(settings.httpAdminRoot, RED.httpAdmin);

    const started = new Promise((resolve) => RED.events.once("flows:started", resolve));
    await RED.start();
    await started;
    process.on("unhandledRejection", (error) => RED.log.error(error));
    process.once("SIGTERM", () => RED.stop().finally(() => process.exit()));
    server.listen(Number(process.env.PORT), "127.0.0.1");
}

main();
