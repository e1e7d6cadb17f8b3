"""A right echo server on asyncio."""
import asyncio
import contextlib
import sys


async def echo(reader, writer):
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()


async def main(host, port):
    server = await asyncio.start_server(echo, host, int(port))
    print("listening on %s:%d" % server.sockets[0].getsockname(), flush=True)
    await server.serve_forever()


asyncio.run(main(*sys.argv[2].split(":")))
