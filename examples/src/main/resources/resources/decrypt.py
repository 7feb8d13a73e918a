"""The Python bolt of ScoringPipeline: decodes, authenticates and decrypts each payment.

Usage, by Storm: python3 decrypt.py KEY_FILE

A message is base64(nonce, ciphertext, tag), as Payments.java writes it. The standard library has
no cipher, so the key stream is HMAC-SHA512 in counter mode. It stands in for the work that a real
pipeline does; to protect real data, use a vetted library.
"""

import base64
import hmac
import json
import os
import sys

NONCE_BYTES = 16
TAG_BYTES = 32
BLOCK_BYTES = 64
END = b"\nend\n"
READ_BYTES = 65536


def decrypt(key, message):
    cipher_key, tag_key = key[:32], key[32:]
    sealed = base64.b64decode(message, validate=True)
    signed, tag = sealed[:-TAG_BYTES], sealed[-TAG_BYTES:]
    if not hmac.compare_digest(tag, hmac.digest(tag_key, signed, "sha256")):
        raise ValueError("the message is damaged, or was sealed with another key")
    nonce, ciphertext = signed[:NONCE_BYTES], signed[NONCE_BYTES:]
    size = len(ciphertext)
    key_stream = b"".join(
        hmac.digest(cipher_key, nonce + start.to_bytes(4, "big"), "sha512")
        for start in range(0, size, BLOCK_BYTES)
    )
    mixed = int.from_bytes(ciphertext, "big") ^ int.from_bytes(key_stream[:size], "big")
    return mixed.to_bytes(size, "big")


def process(key, values):
    """Returns the stream and the values to emit for one tuple.

    Keep the values flat: Storm cannot send a nested JSON list to another worker.
    """
    topic, partition, offset, timestamp, message = values
    try:
        payment = json.loads(decrypt(key, message))
        fields = [str(payment["account"]), int(payment["cents"]), bool(payment["abroad"])]
        if not 0 <= fields[1] < 2**63:
            raise ValueError("the amount is out of range")
        return "default", [topic, partition, offset, timestamp, *fields]
    except Exception as error:  # An exception that escaped would end the worker, again on replay.
        return "rejected", [topic, partition, offset, f"{type(error).__name__}: {error}"]


def replies_to(key, request):
    """Storm's multilang protocol: a handshake, then tuples, some of which are heartbeats."""
    if "pidDir" in request:
        open(os.path.join(request["pidDir"], str(os.getpid())), "w").close()
        return [{"pid": os.getpid()}]
    if request["stream"] == "__heartbeat":
        return [{"command": "sync"}]
    stream, values = process(key, request["tuple"])
    emit = {"command": "emit", "stream": stream, "anchors": [request["id"]], "tuple": values}
    # Unless told not to, Storm answers every emit with the ids of the tasks that received it.
    emit["need_task_ids"] = False
    return [emit, {"command": "ack", "id": request["id"]}]


def main():
    with open(sys.argv[1], "rb") as file:
        key = file.read()
    unfinished = b""
    # Answering all that has arrived with one write saves two system calls a tuple.
    while chunk := sys.stdin.buffer.read1(READ_BYTES):
        *requests, unfinished = (unfinished + chunk).split(END)
        for request in requests:
            for reply in replies_to(key, json.loads(request)):
                sys.stdout.buffer.write(json.dumps(reply).encode() + END)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
