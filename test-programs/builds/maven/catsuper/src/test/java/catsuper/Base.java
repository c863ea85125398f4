package catsuper;

import org.junit.experimental.categories.Category;

@Category(Fast.class)
public abstract class Base {}
