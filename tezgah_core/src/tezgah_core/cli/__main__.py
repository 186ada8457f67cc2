from tezgah_core.cli.entry import main

main()
