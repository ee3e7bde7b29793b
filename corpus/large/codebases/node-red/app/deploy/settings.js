// Node-RED's settings for Alder Valley Water. The editor and its API are at /, and the flows' routes at /portal.
const path = require("node:path");
const { auth } = require("@node-red/editor-api");
const { findUser } = require("./accounts");

const dataDir = /** @type {string} */ (process.env.DATA_DIR);

/**
 * A flow's route is open to everyone if it is declared under /public/. The others get the caller as `msg.req.user`.
 * @param {import("express").Request} req
 * @param {import("express").Response} res
 * @param {import("express").NextFunction} next
 * @returns {void}
 */
function portalAccess(req, res, next) {
    if (req.route.path.startsWith("/public/")) {
        next();
    } else {
        auth.needsPermission(req.method === "GET" ? "portal.read" : "portal.write")(req, res, next);
    }
}

module.exports = {
    userDir: dataDir,
    flowFile: path.join(dataDir, "flows.json"),
    fileWorkingDirectory: dataDir,
    credentialSecret: process.env.SECRET_KEY,

    httpAdminRoot: "/",
    httpNodeRoot: "/portal/",
    httpNodeMiddleware: portalAccess,
    httpRequestTimeout: 5000,
    apiMaxLength: "1mb",
    adminAuth: { type: "credentials", users: findUser, sessionExpiryTime: 12 * 60 * 60 },

    contextStorage: { default: { module: "localfilesystem", config: { flushInterval: 1 } } },
    functionExternalModules: false,
    externalModules: {
        autoInstall: false,
        palette: { allowInstall: false, allowUpload: false },
        modules: { allowInstall: false },
    },
    // The site has no field equipment on its network.
    nodesExcludes: ["10-mqtt.js", "22-websocket.js", "23-watch.js", "31-tcpin.js", "32-udp.js", "70-HTML.js"],

    diagnostics: { enabled: false, ui: false },
    telemetry: { enabled: false, updateNotification: false },
    logging: { console: { level: "warn", metrics: false, audit: false } },
    editorTheme: {
        page: { title: "Alder Valley Water" },
        tours: false,
        projects: { enabled: false },
        multiplayer: { enabled: false },
        codeEditor: { lib: "basic" },
        markdownEditor: { mermaid: { enabled: false } },
    },
};
