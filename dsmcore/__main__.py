from dsmcore.cli.main import main

main()
