"""Runs routec-action, the one tool behind every action."""

visibility("//rules/...")

TOOL = {
    "_tool": attr.label(
        default = Label("//compiler/cmd/routec-action"),
        executable = True,
        cfg = "exec",
    ),
}

# All stages share one worker process, which keeps zod loaded and npm packages open.
_WORKER = {
    "requires-worker-protocol": "json",
    "supports-multiplex-workers": "1",
    "supports-workers": "1",
    "worker-key-mnemonic": "Routec",
}

def stage_args(ctx, stage):
    """Starts the command line of a stage.

    Args:
      ctx: the rule's context.
      stage: the name of a stage of routec-action.

    Returns:
      An Args. Each fact on it is a name followed by that fact's values.
    """
    args = ctx.actions.args()
    args.use_param_file("@%s", use_always = True)
    args.set_param_file_format("multiline")
    args.add(stage)
    return args

def run_stage(ctx, mnemonic, message, args, inputs, outputs):
    ctx.actions.run(
        executable = ctx.executable._tool,
        arguments = [args],
        inputs = inputs,
        outputs = outputs,
        mnemonic = mnemonic,
        progress_message = message,
        execution_requirements = _WORKER,
    )
