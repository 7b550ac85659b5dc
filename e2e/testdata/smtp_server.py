"""An SMTP server on file descriptor 3 that prints each mail it takes as a line of JSON.

Arguments: none, or "starttls" or "implicit" and a PEM file with a certificate and its key.
It wants the login shop / clave-secreta, refuses nadie@ for good, and tarde@ twice.
"""
import asyncio, base64, email, email.policy, json, socket, ssl, sys

from aiosmtpd.smtp import SMTP, AuthResult


class Handler:
    delays = 2

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nadie@"):
            return "550 5.1.1 No such user"
        if address.startswith("tarde@") and self.delays:
            self.delays -= 1
            return "451 4.7.1 Try again later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        print(json.dumps({
            "recipients": envelope.rcpt_tos,
            "encrypted": server.transport.get_extra_info("ssl_object") is not None,
            "headers": {name.lower(): str(value).strip() for name, value in message.items()},
            "text": message.get_body().get_content(),
            "files": {part.get_filename(): base64.b64encode(part.get_content()).decode() for part in message.iter_attachments()},
        }), flush=True)
        return "250 OK"


def authenticate(server, session, envelope, mechanism, login):
    if (login.login, login.password) == (b"shop", b"clave-secreta"):
        return AuthResult(success=True)
    return AuthResult(success=False, handled=False, message="535 5.7.8 Wrong password " + login.password.decode())


async def serve(security=None, pem=None):
    tls, handler = None, Handler()
    if security:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(pem)
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(handler, hostname="localhost", authenticator=authenticate, auth_required=True, auth_require_tls=False,
                     tls_context=tls if security == "starttls" else None),
        sock=socket.socket(fileno=3), ssl=tls if security == "implicit" else None)
    await server.serve_forever()


asyncio.run(serve(*sys.argv[1:]))
