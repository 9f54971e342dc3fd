from concurrent.futures import Executor, Future


class SlowWorker(Executor):
    """It begins each job at once, and ends it when told to."""

    def __init__(self):
        self.jobs = []

    def submit(self, work, *arguments):
        self.jobs.append((future := Future(), work, arguments))
        future.set_running_or_notify_cancel()
        return future

    def finish(self):
        future, work, arguments = self.jobs[-1]
        future.set_result(work(*arguments))
