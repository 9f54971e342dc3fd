import sys


def main() -> None:
    try:
        from turmbau.cli.main import run  # here, so that Ctrl-C is caught while it loads too

        run()
    except KeyboardInterrupt:
        print("turmbau: stopped", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
