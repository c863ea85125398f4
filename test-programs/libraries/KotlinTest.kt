// test: lazyRunsOnce verified
// test: unsafeLazyRunsTwice assertion
// test: synchronizedCounts verified
// test: oppositeLocks deadlock
// test: coroutinesOnOneThread verified
// test: aMockOfAFinalClassIsCalledTwice assertion
import io.mockk.every
import io.mockk.mockk
import io.mockk.verify
import java.util.concurrent.atomic.AtomicInteger
import kotlin.concurrent.thread
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class KotlinTest {
    private val calls = AtomicInteger()
    private var count = 0

    private fun twice(action: (Int) -> Unit) = List(2) { thread { action(it) } }.forEach(Thread::join)

    private fun readFromTwoThreads(value: Lazy<Int>) {
        twice { value.value }
        assertEquals(1, calls.get())
    }

    @Test
    fun lazyRunsOnce() = readFromTwoThreads(lazy { calls.incrementAndGet() })

    @Test
    fun unsafeLazyRunsTwice() = readFromTwoThreads(lazy(LazyThreadSafetyMode.PUBLICATION) { calls.incrementAndGet() })

    @Test
    fun synchronizedCounts() {
        twice { synchronized(this) { count++ } }
        assertEquals(2, count)
    }

    @Test
    fun oppositeLocks() {
        val locks = listOf(Any(), Any())
        twice { synchronized(locks[it]) { synchronized(locks[1 - it]) { count++ } } }
    }

    @Test
    fun coroutinesOnOneThread() = runBlocking {
        val channel = Channel<Int>()
        launch {
            delay(5000)
            channel.send(7)
        }
        assertEquals(7, channel.receive())
    }

    class Door {
        fun open() = false
    }

    @Test
    fun aMockOfAFinalClassIsCalledTwice() {
        val door = mockk<Door>()
        every { door.open() } returns true
        check(door.open() && !Door().open())
        twice { if (calls.get() == 0 && door.open()) calls.incrementAndGet() }
        verify(exactly = 2) { door.open() }
    }
}
