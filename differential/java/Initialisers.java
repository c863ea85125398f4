final class Early {
    static int value = World.flag0 + 1;
    static { World.flag1 = 1; }
}

final class Hen {
    static int value = Egg.value + 1;
}

final class Egg {
    static int value = Hen.value + 1;
}
