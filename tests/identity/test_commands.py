"""The authority's commands, after the lock."""

import dataclasses

from cryptography.hazmat.primitives import hpke

from apps.server import commands, keys
from apps.server.commands import Action
from partitioner.board import Board
from tests.client.key_files import flipped
from tests.identity.rig import KEMS, SIGNERS, Authority, Device, facts, public_pem

BACKUPS = hpke.Suite(hpke.KEM.MLKEM768, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)


def new_peer():
    private = KEMS["ml-kem-768"].generate()
    return private, keys.load_public(public_pem(private))


def test_only_the_next_command_of_the_authority_is_obeyed(built, files, authority, tmp_path):
    boot = {"tas": [built.ta], "files": files, "disk": tmp_path / "disk"}
    (_, old), (_, new) = new_peer(), new_peer()
    heir = Authority(SIGNERS["ml-dsa-87"].generate())
    with Board(**boot) as board:
        device = Device(board)
        authority.adopt(device)
        device("lock")
        device.refuses("authority", "locked", public_pem(heir.signer))
        first = authority.command(device, Action.PIN, peer="hq", key=old)
        for change in (
            {"name": b"hr"},
            {"key": new.typed},
            {"action": int(Action.UNPIN)},
            {"signature": flipped(first.signature, 100)},
        ):
            altered = dataclasses.replace(first, **change)
            device.refuses("obey", "signature is wrong", altered.to_pem())
        identity, number = device.state()
        for cause, signer, bound in (
            ("another device", authority.signer, (flipped(identity, 0), number)),
            ("the next is", authority.signer, (identity, number + 1)),
            ("not from this device's authority", heir.signer, (identity, number)),
        ):
            command = commands.make(signer, *bound, Action.RESET)
            device.refuses("obey", cause, command.to_pem())
            disguised = dataclasses.replace(command, device=identity, number=number)
            device.refuses("obey", "", disguised.to_pem())

        device("obey", stdin=first.to_pem(), user=1000)
        authority.order(device, Action.PIN, peer="hq", key=new)
        device.refuses("obey", "the next is", first.to_pem())
        authority.order(device, Action.REPLACE_AUTHORITY, key=keys.public_half(heir.signer))
        board.power_off()

    with Board(**boot) as board:
        device = Device(board)
        device.refuses("obey", "not from this device's authority", first.to_pem())
        deposed = authority.command(device, Action.UNPIN, peer="hq")
        device.refuses("obey", "not from this device's authority", deposed.to_pem())
        assert keys.load_public(device("pubkey hq --pinned")) == new
        unpin = heir.command(device, Action.UNPIN, peer="hq").to_pem()
        device("obey", stdin=unpin)
        assert (device("list --pinned"), device("status")) == (b"", b"locked\n")
        board.power_off()

    with Board(**boot) as board:
        Device(board).refuses("obey", "the next is", unpin)


def test_a_backup_restores_on_a_second_board(device, built, files, authority):
    with Board(tas=[built.ta], files=files) as board:
        second = Device(board)
        opener = second.keygen("opener", "x-wing", "--use opens-backups")
        key, fixed = device.keygen("k", options="--use may-leave"), device.keygen("fixed")
        for each in (device, second):
            authority.adopt(each)
            each("lock")
        authority.order(device, Action.PIN, peer="spare", key=opener)

        command = authority.command(
            device, Action.BACK_UP, peer="spare", recipient=opener, key=fixed
        ).to_pem()
        device.refuses("obey fixed", "use forbids", command)
        device.refuses("obey k", "names another key", command)
        backup = authority.order(
            device, Action.BACK_UP, "k", peer="spare", recipient=opener, key=key
        )
        second.refuses("decrypt opener --info identity-backup-v1", "use forbids", backup)

        board.put("/tmp/backup", backup)
        board.put("/tmp/damaged", flipped(backup, len(backup) - 20))
        for about, file, cause in ((fixed, "backup", "another key"), (key, "damaged", "damaged")):
            command = authority.command(second, Action.RESTORE, key=about).to_pem()
            second.refuses(f"obey copy --backup {file} --opener opener", cause, command)
        second.refuses("obey opener --backup backup --opener opener", "already exists", command)
        second("obey copy --backup backup --opener opener", stdin=command)
        assert keys.load_public(second("pubkey copy")) == key
        assert facts(second("show copy"))["origin"] == "restored"


def test_a_backup_is_plain_hpke_to_the_signed_recipient_alone(device, authority):
    private, public = new_peer()
    key = device.keygen("k", options="--use may-leave")
    authority.adopt(device)
    command = authority.command(device, Action.BACK_UP, peer="vault", key=key, recipient=public)
    device("pin vault", stdin=public_pem(new_peer()[0]))
    device.refuses("obey k", "only after the lock", command.to_pem())
    device("lock")
    device.refuses("obey k", "names another key", command.to_pem())

    authority.order(device, Action.PIN, peer="vault", key=public)
    backup = authority.order(device, Action.BACK_UP, "k", peer="vault", recipient=public, key=key)
    seed = BACKUPS.decrypt(backup, private, b"identity-backup-v1")
    assert keys.public_half(SIGNERS["ml-dsa-65"].from_seed_bytes(seed[:32])) == key


def test_a_reset_destroys_every_users_keys(device, authority):
    authority.adopt(device)
    for user in (0, 1000):
        device.keygen("k", user=user)
    device("pin hq", stdin=public_pem(new_peer()[0]))
    device("lock")
    earlier, command = device.state()[0], authority.command(device, Action.RESET).to_pem()
    # It has loaded its key, and waits for the end of its message.
    waiting = device.board.start("identity-client sign k", user=1000)
    waiting.write(bytes(1 << 18))
    device("obey", stdin=command)
    waiting.close_stdin()
    assert (waiting.wait(60), b"destroyed" in waiting.stderr) == (1, True), waiting.stderr

    assert [device("list"), device("list", user=1000), device("list --pinned")] == [b""] * 3
    assert device("status") == b"unlocked\n"
    assert facts(device("device"))["authority"] == "none"
    authority.adopt(device)
    assert device.state()[0] != earlier
    device.refuses("obey", "another device", command)
    device.keygen("k", user=1000)


def test_a_command_that_is_delivered_several_times_at_once_is_done_once(device, authority):
    opener = device.keygen("opener", "ml-kem-768", "--use opens-backups")
    key = device.keygen("k", options="--use may-leave")
    authority.adopt(device)
    device("lock")

    def race(action, words="", **about):
        """Gives the output of the one client that succeeds."""
        number, command = device.state()[1], authority.command(device, action, **about).to_pem()
        clients = [device.board.start(f"identity-client obey {words.format(n)}") for n in range(3)]
        for client in clients:
            client.write(command)
        for client in clients:
            client.close_stdin()
        assert sorted(client.wait(120) for client in clients) == [0, 1, 1]
        assert facts(device("device"))["next command"] == str(number + 1)
        return b"".join(client.stdout for client in clients)

    race(Action.PIN, peer="self", key=opener)
    device.board.put(
        "/tmp/backup", race(Action.BACK_UP, "k", peer="self", recipient=opener, key=key)
    )
    race(Action.RESTORE, "copy{} --backup backup --opener opener", key=key)
    assert device("list").count(b"copy") == 1
    race(Action.RESET)
