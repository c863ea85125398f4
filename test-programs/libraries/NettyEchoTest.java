// An echo server and its clients over NIO. Neither test can be exhausted.
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class NettyEchoTest {
    final EventLoopGroup servers = new NioEventLoopGroup(2);
    final EventLoopGroup clients = new NioEventLoopGroup(1);
    volatile int requests;

    @ChannelHandler.Sharable
    static class Echo extends ChannelInboundHandlerAdapter {
        final Runnable count;

        Echo(Runnable count) {
            this.count = count;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            count.run();
            context.writeAndFlush(message);
        }
    }

    @Test
    void echoes() throws Exception {
        AtomicInteger count = new AtomicInteger();
        serveTwo(count::incrementAndGet);
        assertEquals(2, count.get());
    }

    @Test
    void countsInAHandlerThatTwoLoopsShare() throws Exception {
        serveTwo(() -> requests++);
        assertEquals(2, requests);
    }

    @AfterEach
    void stop() {
        clients.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
        servers.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }

    void serveTwo(Runnable count) throws Exception {
        Channel listener = new ServerBootstrap()
                .group(servers)
                .channel(NioServerSocketChannel.class)
                .childHandler(new Echo(count))
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
        CompletableFuture<Byte> first = new CompletableFuture<>(), second = new CompletableFuture<>();
        Channel one = connect(listener.localAddress(), first), two = connect(listener.localAddress(), second);
        one.writeAndFlush(Unpooled.wrappedBuffer(new byte[] {1}));
        two.writeAndFlush(Unpooled.wrappedBuffer(new byte[] {2}));
        assertEquals((byte) 1, first.get());
        assertEquals((byte) 2, second.get());
    }

    Channel connect(SocketAddress address, CompletableFuture<Byte> answer) throws Exception {
        ChannelHandler reader = new SimpleChannelInboundHandler<ByteBuf>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, ByteBuf message) {
                answer.complete(message.readByte());
            }
        };
        return new Bootstrap().group(clients).channel(NioSocketChannel.class).handler(reader).connect(address).sync().channel();
    }
}
