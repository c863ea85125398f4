@Deprecated(since = "1")
class Seed00000000<T extends Number> {
    enum Colour { RED }

    T field;

    static {
        Class<?> own = Seed00000000.class;
        own.getDeclaredFields();
        own.getDeclaredMethods();
        own.getDeclaredClasses()[0].getSimpleName();
        own.getNestMembers();
    }

    void method(@Deprecated int parameter) throws Exception {}
}
