from kerasnmt.cli import main

main()
