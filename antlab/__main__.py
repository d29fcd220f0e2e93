from antlab.cli import main

main()
