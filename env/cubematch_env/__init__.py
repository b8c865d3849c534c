"""Cubematch as a PettingZoo environment. See docs/reference/environment.md."""

try:
    from cubematch_env._adapter import as_bot
    from cubematch_env._environment import Environment as env
    from cubematch_env._observation import parts
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "numpy", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        f"The learning environment needs {error.name}."
        ' Install it with: pip install "cubematch[env]"',
        name=error.name,
    ) from None

__all__ = ["as_bot", "env", "parts"]
