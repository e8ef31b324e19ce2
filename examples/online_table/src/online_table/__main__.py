from online_table.command import main

if __name__ == "__main__":
    main()
