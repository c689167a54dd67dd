from knockdown.cli import main

main()
