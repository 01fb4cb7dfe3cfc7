"""Capture: server CPU beside oTree, 500 participants at once, storage, and the tracker's size and smoothness."""

import argparse

from benchmarks.scratch import scratch_installation

PARTS = ("cpu", "crowd", "tracker")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--seconds", type=int, default=60, help="how long the crowd sends (default: %(default)s)")
    options = parser.parse_args()
    with scratch_installation() as folder:
        from benchmarks import capture_server, capture_tracker
        from studyapp.local import processes
        from tests.support.installation import free_port, status, wait_for

        port = free_port()
        url, site = f"http://127.0.0.1:{port}", processes.start_site("127.0.0.1", port)
        try:
            wait_for(lambda: status(f"{url}/static/icon.svg"))
            if "cpu" in options.only:
                capture_server.cpu_beside_otree(port, site.process.pid, folder)
            if "crowd" in options.only:
                capture_server.crowd(port, options.seconds)
                capture_server.reading_storage()
            if "tracker" in options.only:
                capture_tracker.tracker(url)
        finally:
            site.kill()


if __name__ == "__main__":
    main()
