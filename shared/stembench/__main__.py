from stembench.cli import main

main()
