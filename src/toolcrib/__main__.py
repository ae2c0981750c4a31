from toolcrib.doors.cli.main import main

main()
