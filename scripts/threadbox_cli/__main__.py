"""python -m threadbox_cli, for a service, which has no PATH to find the command on."""

from threadbox_cli.main import main

main(prog_name="threadbox")
