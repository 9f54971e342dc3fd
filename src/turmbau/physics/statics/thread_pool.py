"""Leaves the pool of HiGHS threads as it was, for a user's own models.

The first run on a thread fixes the size of the pool, and HiGHS then refuses any run that asks for another size.
"""

import inspect

import highspy

_CALLBACK_ARGUMENTS = 5


def run_leaving_pool(lp: highspy.Highs) -> None:
    lp.setOptionValue("threads", 1)
    if lp.run() == highspy.HighsStatus.kError:  # the user has a larger pool, and 0 takes it at any size
        lp.setOptionValue("threads", 0)
        lp.run()
    elif not _inside_callback():
        highspy.Highs.resetGlobalScheduler(False)


def _inside_callback() -> bool:
    """Whether HiGHS has called the user's code, and that has called us. Then it would crash without its pool."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        fits = frame.f_code.co_argcount >= _CALLBACK_ARGUMENTS or frame.f_code.co_flags & inspect.CO_VARARGS
        if fits and any(map(_is_callback_data, frame.f_locals.values())):
            return True
    return False


def _is_callback_data(value: object) -> bool:
    values = value[:_CALLBACK_ARGUMENTS] if type(value) is tuple else (value,)
    return any(type(each).__module__ == highspy.cb.__name__ for each in values)
