import _thread
import sys
import threading

_AGAIN_AFTER_S = 0.01


def _repeat_a_lost_ctrl_c(ignored: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception where it cannot be raised, as while Rapier's binding formats a value."""
    if ignored.exc_type is KeyboardInterrupt:
        threading.Timer(_AGAIN_AFTER_S, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(ignored)


def main() -> None:
    sys.unraisablehook = _repeat_a_lost_ctrl_c
    try:
        from turmbau.cli.main import run  # here, so that Ctrl-C is caught while it loads too

        run()
    except KeyboardInterrupt:
        print("turmbau: stopped", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
