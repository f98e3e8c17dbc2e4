import socket

from pipeline_sim.ui.server.upkeep import send_without_delay


def test_open_and_later_connections_send_without_delay():
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        earlier, _ = listener.accept()
        assert not earlier.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        send_without_delay.__wrapped__()
        with earlier, socket.create_connection(listener.getsockname()), listener.accept()[0] as later:
            assert all(each.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY) for each in (earlier, later))
