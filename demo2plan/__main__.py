"""`python -m demo2plan` is the `demo2plan` command."""

from demo2plan.cli.main import main

main()
