// Serves dynalite on a free loopback port, prints the port, and stops when its parent does.
const dynalite = require("dynalite");

const server = dynalite({ path: process.argv[2], createTableMs: 0 });
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(server.address().port));

// Ctrl-C reaches the whole process group, and the table must outlive the functions.
process.on("SIGINT", () => {});
process.stdin.on("end", () => process.exit()).resume();
