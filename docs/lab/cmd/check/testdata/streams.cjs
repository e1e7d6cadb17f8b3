// A right echo server on Node's streams.
const [host, port] = process.argv[3].split(":");
const server = require("node:net").createServer({ allowHalfOpen: true }, (conn) => {
  conn.on("error", () => conn.destroy()).pipe(conn);
});
server.on("error", console.error);
server.listen(Number(port), host, () => console.log(`listening on ${host}:${server.address().port}`));
