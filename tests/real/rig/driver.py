"""All that the rig has to know of a host. Each `tests/real/drivers/NAME.py` defines a `Driver` from this."""

from tests.real.rig.steps import Delegate, Say, Shell, UseSkill


class BaseDriver:
    program: str
    """Its name under `.tools/*/node_modules/.bin`."""

    lacks: tuple[str, ...] = ()
    """What the host has not got, of `resume`, `background` and `roles`. Those scenarios do not apply."""

    background_needs_terminal = False
    """Its headless mode has no Stop while a job runs, so those scenarios use `interactive`."""

    ready = ""
    """Text on the screen once `interactive` takes a prompt."""

    def __init__(self, machine):
        self.machine = machine

    def configure(self, url):
        """Points the host at the model, before tezgah is installed. Returns the variables that it needs."""
        raise NotImplementedError

    def headless(self, prompt, resume):
        """The arguments for one prompt, with no permission prompts. `resume` continues the last session."""
        raise NotImplementedError

    def interactive(self):
        """The arguments for its terminal interface."""
        raise NotImplementedError

    # Each of these four returns the list of `Call` and `Say` moves that makes the step on this host.

    def shell(self, step):
        """With `step.background`, the call returns while the command still runs."""
        raise NotImplementedError

    def skill(self, step):
        raise NotImplementedError

    def delegate(self, step):
        raise NotImplementedError

    def report(self, step):
        """How a subagent gives its final `Say`."""
        return [step]

    def listing(self, name, description):
        """What shows that a skill is listed."""
        return description

    def job_ended(self):
        """The moves, if any, by which the model learns that the last background command has ended."""
        return []

    def is_side_request(self, request):
        """True for a request for a title or a summary that still offers tools."""
        return False

    def compact(self, stage, last):
        """Plays a session that is compacted and then ends with the step `last`. Returns the `Run`."""
        return stage.play([Shell("echo one"), Shell("echo two", tokens=990_000), last])

    def moves(self, step, in_subagent):
        match step:
            case Shell():
                return self.shell(step)
            case UseSkill():
                return self.skill(step)
            case Delegate():
                return self.delegate(step)
            case Say() if in_subagent:
                return self.report(step)
        return [step]
