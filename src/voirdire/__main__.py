from voirdire.cli import main

main()
